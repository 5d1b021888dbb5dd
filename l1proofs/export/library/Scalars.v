(** The laws of exp and log. Here and in the other theories, law_NAME is the kernel's axiom NAME. *)
From Coq Require Import Reals Lra Lia.
From L1 Require Import Definitions.
Open Scope R_scope.

Lemma exp_monotone a b : a <= b -> exp a <= exp b.
Proof. intros [H| ->]; [left; now apply exp_increasing|lra]. Qed.
Lemma inverse_nonnegative x : 0 <= x -> 0 <= / x.
Proof. intros [H| <-]; [left; now apply Rinv_0_lt_compat|rewrite Rinv_0; lra]. Qed.
Lemma length_at_least_one {n} : (1 <= n)%nat -> 1 <= INR n.
Proof. exact (le_INR 1 n). Qed.
Lemma length_positive {n} : (1 <= n)%nat -> 0 < INR n.
Proof. exact (lt_0_INR n). Qed.
Lemma length_whole n : is_integer (INR n).
Proof. eexists. apply INR_IZR_INZ. Qed.
Lemma squares_compare a b : 0 <= b -> a ^ 2 <= b ^ 2 -> - b <= a <= b.
Proof. split; nra. Qed.
Lemma slope_at_zero a b : (forall t, 0 < t <= 1 -> 0 <= a + t * b) -> 0 <= a.
Proof.
  intro H. destruct (Rle_dec 0 a); [easy|]. pose proof (H 1 ltac:(lra)).
  assert (- a / (2 * b) * b = - a / 2) by (field; lra). specialize (H (- a / (2 * b)) ltac:(nra)). lra.
Qed.
Ltac by_signs := unfold sign, Rabs in *;
  repeat match goal with
  | _ : context [Rcase_abs ?a] |- _ => destruct (Rcase_abs a)
  | |- context [Rlt_dec ?a ?b] => destruct (Rlt_dec a b)
  | |- context [Req_EM_T ?a ?b] => destruct (Req_EM_T a b)
  | |- context [Rcase_abs ?a] => destruct (Rcase_abs a) end; simpl; try lra.

Definition law_exp_sum := exp_plus.
Definition law_exp_log a : a > 0 -> exp (ln a) = a := exp_ln a.
Lemma law_exp_tangent a b : (a = b -> exp a = exp b) /\ (a <> b -> exp b * (1 + a - b) < exp a).
Proof.
  split; [now intros ->|intro]. replace (exp a) with (exp b * exp (a - b)) by (rewrite <- exp_plus; f_equal; ring).
  pose proof (exp_pos b). pose proof (exp_ineq1 (a - b) ltac:(lra)). nra.
Qed.
