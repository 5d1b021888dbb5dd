(** Convexity along the segment from a minimiser b to another vector v, and the growth that follows from it. *)
From Coq Require Import Reals Lra FunctionalExtensionality.
From L1 Require Import Definitions Scalars Vectors LinearForms Entries.
Open Scope R_scope.

Definition mix t (u v : nat -> R) i := (1 - t) * u i + t * v i.
Definition is_norm {n} (N : vector n -> R) := homogeneous N /\ (forall v, 0 <= N v) /\ forall u v, N (u ⊕ v) <= N u + N v.
Definition norm1_is_norm n : is_norm (@norm1 n) := conj norm1_scaled (conj norm1_nonnegative law_triangle_1).
Definition norm2_is_norm n : is_norm (@norm2 n) := conj norm2_scaled (conj norm2_nonnegative law_triangle_2).
Definition norm_inf_is_norm n : is_norm (@norm_inf n) := conj norm_inf_scaled (conj norm_inf_nonnegative law_triangle_inf).
Lemma scaled_linear n c : linear (@scaled n c).
Proof. intros i d u v. unfold scaled. ring. Qed.

Definition affine (A : (nat -> R) -> nat -> R) := forall t u v, A (mix t u v) = mix t (A u) (A v).
Lemma affine_variable : affine (fun x => x).
Proof. easy. Qed.
Lemma affine_constant a : affine (fun _ => a).
Proof. intros t u v. extensionality i. unfold mix. ring. Qed.
Lemma affine_plus n {A B} : affine A -> affine B -> affine (fun x => @plus n (A x) (B x)).
Proof. intros H K t u v. rewrite H, K. extensionality i. unfold mix, plus. ring. Qed.
Lemma affine_linear {L A} : linear L -> affine A -> affine (fun x => L (A x)).
Proof.
  intros H K t u v. rewrite K. extensionality i.
  replace (mix t (A u) (A v)) with (fun j => (1 - t) * A u j + (t * A v j + 0)) by (extensionality j; unfold mix; ring).
  rewrite (H i), (H i t (A v) (fun _ => 0)), (additive_zero _ (H i)). unfold mix. ring.
Qed.

Lemma lasso_minimises {n p} {X : matrix n p} {y lambda c b} :
  is_lasso X y lambda c b -> is_minimiser (lasso_objective X y lambda c) (fun _ => True) b.
Proof. now intros H v _. Qed.

Section Segment.
  Context {p : nat} (b v : vector p).
  (** F lies below its chord, by at least a parabola of size q. *)
  Definition bends (F : vector p -> R) q :=
    0 <= q /\ forall t, 0 <= t <= 1 -> F (mix t b v) + t * (1 - t) * q <= (1 - t) * F b + t * F v.
  Lemma bends_nothing : bends (fun _ => 0) 0.
  Proof. split; intros; lra. Qed.
  Lemma bends_also c {F G q r} : c >= 0 -> bends F q -> bends G r -> bends (fun x => c * F x + G x) (c * q + r).
  Proof.
    intros C [Q H] [Z K]. split; [nra|]. intros t T. specialize (K t T).
    pose proof (Rmult_le_compat_l c _ _ (Rge_le _ _ C) (H t T)). lra.
  Qed.
  Lemma bends_shifted F {G q} : bends G q -> (forall x, F x - G x = F b - G b) -> bends F q.
  Proof. intros [Q H] E. split; [easy|]. intros t T%H. pose proof (E (mix t b v)). pose proof (E v). nra. Qed.
  Lemma bends_norm {n} {N : vector n -> R} {A} : is_norm N -> affine A -> bends (fun x => N (A x)) 0.
  Proof.
    intros (S & _ & T) H. split; [lra|]. intros t ?. rewrite H.
    pose proof (T ((1 - t) · A b) (t · A v)) as K. rewrite !S, !Rabs_pos_eq in K by lra. now rewrite Rmult_0_r, Rplus_0_r.
  Qed.
  Lemma bends_square n {A} : affine A -> bends (fun x => @norm2 n (A x) ^ 2) (@norm2 n (A b ⊖ A v) ^ 2).
  Proof.
    intro H. split; [apply pow2_ge_0|]. intros t _. rewrite H, !norm2_squared. unfold inner.
    rewrite !total_times, !total_plus. right. apply total_eq. intros. unfold mix, plus, scaled. ring.
  Qed.

  Definition flat (F : vector p -> R) := forall t, F (mix t b v) = (1 - t) * F b + t * F v.
  Lemma flat_inner {n} (u : vector n) {A} : affine A -> flat (fun x => ⟨u, A x⟩).
  Proof. intros H t. rewrite H, <- !inner_scaled, <- inner_plus. reflexivity. Qed.
  Lemma flat_inner_left {n} (u : vector n) {A} : affine A -> flat (fun x => @inner n (A x) u).
  Proof. intros H t. rewrite !(inner_symmetric _ u). apply (flat_inner u H). Qed.
  Lemma bends_flat F : flat F -> bends F 0.
  Proof. intro H. split; [lra|]. intros t _. rewrite H. lra. Qed.

  Definition stays (C : vector p -> Prop) := C b -> C v -> forall t, 0 <= t <= 1 -> C (mix t b v).
  Lemma stays_true : stays (fun _ => True).
  Proof. easy. Qed.
  Lemma stays_and {C D} : stays C -> stays D -> stays (fun x => C x /\ D x).
  Proof. intros H K [] []. auto. Qed.
  Lemma stays_le F G {q} : bends (fun x => F x - G x) q -> stays (fun x => F x <= G x).
  Proof. intros [Q H] B V t T. specialize (H t T). assert (0 <= t * (1 - t)) by nra. nra. Qed.
  Lemma stays_zero {n} {N : vector n -> R} {A} : is_norm N -> affine A -> stays (fun x => N (A x) = 0).
  Proof.
    intros H K B V t T. pose proof (proj2 (bends_norm H K) t T) as L. cbv beta in L. rewrite B, V in L.
    pose proof (proj1 (proj2 H) (A (mix t b v))). lra.
  Qed.
  Lemma stays_eq F G : flat (fun x => F x - G x) -> stays (fun x => F x = G x).
  Proof. intros H B V t _. specialize (H t). cbv beta in H. rewrite B, V in H. lra. Qed.
  Lemma stays_above {n} (P : (1 <= n)%nat) c {A} : affine A -> stays (fun x => c <= @minimum_entry n (A x)).
  Proof.
    intros H B V t T. rewrite H. apply (minimum_above P). intros j J.
    pose proof (Rle_trans _ _ _ B (least_below n _ j J)). pose proof (Rle_trans _ _ _ V (least_below n _ j J)). unfold mix. nra.
  Qed.
  Lemma stays_turned_ge F G : stays (fun x => G x <= F x) -> stays (fun x => F x >= G x).
  Proof. intros H B V t T. apply Rle_ge, H; auto using Rge_le. Qed.
  Lemma stays_turned_eq (F G : vector p -> R) : stays (fun x => G x = F x) -> stays (fun x => F x = G x).
  Proof. intros H B V t T. symmetry. now apply H. Qed.

  Lemma law_growth {F C q} : is_minimiser F C b -> bends F q -> stays C -> C v -> C b /\ F b + q <= F v.
  Proof.
    intros M [_ H] S V. destruct (M v V) as [B _]. split; [easy|]. enough (0 <= F v - F b - q) by lra.
    apply (slope_at_zero _ q). intros t T. assert (0 <= t <= 1) as U by lra.
    destruct (M _ (S B V t U)) as [_ L]. specialize (H t U). apply (Rmult_le_reg_l t); lra.
  Qed.
End Segment.
Ltac rearranged := clear; intro; cbv beta; rewrite ?norm2_squared; unfold Rdiv; lra.
