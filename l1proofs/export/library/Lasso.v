(** What follows from minimising the lasso's objective, or the oracle's criterion. *)
From Coq Require Import Reals Lra Lia.
From L1 Require Import Definitions Scalars Vectors LinearForms.
Open Scope R_scope.

Section Lasso.
  Context {n p : nat} {X : matrix n p} {y : vector n} {lambda c : R} {b : vector p} (B : is_lasso X y lambda c b).
  Definition law_minimality := B.
  Lemma law_first_order v : lambda > 0 ->
    2 * c * ⟨y ⊖ X @ b, X @ (v ⊖ b)⟩ / INR n + lambda * ‖b‖₁ <= lambda * ‖v‖₁.
  Proof.
    intro L. set (r := y ⊖ X @ b). set (d := X @ (v ⊖ b)).
    enough (0 <= lambda * (‖v‖₁ - ‖b‖₁) - 2 * c * ⟨r, d⟩ / INR n) by lra.
    apply (slope_at_zero _ (c * ⟨d, d⟩ / INR n)). intros t T. set (w := (fun i => t * (v ⊖ b) i + b i) : vector p).
    assert (‖w‖₁ <= t * ‖v‖₁ + (1 - t) * ‖b‖₁) as N.
    { unfold norm1. rewrite !total_times, total_plus. apply total_le. intros i _. unfold w, plus, scaled. by_signs; nra. }
    pose proof (B w) as M. unfold lasso_objective in M. fold r in M.
    rewrite !norm2_squared, (square_along (- t) r d (y ⊖ X @ w)) in M.
    - apply (Rmult_le_compat_l lambda) in N; [|lra]. apply (Rmult_le_reg_l t); unfold Rdiv in *; lra.
    - intro i. unfold r, plus at 1 2, scaled at 1 2. unfold w. rewrite (image_linear X i t). fold d. ring.
  Qed.

  Let pull := (2 * c / INR n) · X ^T@ (y ⊖ X @ b).
  Lemma coordinate_step j t : lambda > 0 -> (j < p)%nat -> pull j * t <= lambda * (Rabs (b j + t) - Rabs (b j)).
  Proof.
    intros L J. set (v := b ⊕ t · unit_vector (only p j)). pose proof (law_first_order v L) as F.
    assert (forall i, i <> j -> v i = b i) as O by (intros i E%Nat.eqb_neq; unfold v, plus, scaled, unit_vector, only; rewrite E; ring).
    assert (v j = b j + t) as V by (unfold v, plus, scaled, unit_vector, only; rewrite Nat.eqb_refl; ring).
    assert (‖v‖₁ + -1 * ‖b‖₁ = Rabs (b j + t) + -1 * Rabs (b j)) as N.
    { unfold norm1. rewrite total_times, total_plus, (total_only p _ j J), V; [easy|]. intros i ->%O. ring. }
    rewrite <- inner_adjoint in F. unfold inner in F. rewrite (total_only p _ j J) in F.
    - change ((v ⊖ b) j) with (v j + -1 * b j) in F. rewrite V in F. apply (f_equal (Rmult lambda)) in N.
      unfold pull, scaled at 1. unfold Rdiv in *. lra.
    - intros i E%O. change ((v ⊖ b) i) with (v i + -1 * b i). rewrite E. ring.
  Qed.
  Lemma law_optimality : lambda > 0 -> ‖pull‖∞ <= lambda /\ ‖pull ↾ support b ⊖ lambda · signs b‖₂ = 0.
  Proof.
    intro L. pose proof (fun j t => coordinate_step j t L) as C. clearbody pull.
    assert (forall j, (j < p)%nat -> - lambda <= pull j <= lambda) as A.
    { intros j J. split; [pose proof (C j (-1) J)|pose proof (C j 1 J)]; by_signs; nra. }
    split; [apply largest_le; [lra|]; intros; now apply Rabs_le, A|].
    unfold norm2, inner. rewrite total_zero; [apply sqrt_0|]. intros j J. apply Rmult_eq_0_compat_l.
    specialize (A j J). specialize (C j (- b j) J). rewrite Rplus_opp_r, Rabs_R0 in C.
    unfold plus, scaled, masked, support, signs. by_signs; nra.
  Qed.
End Lasso.

Lemma law_oracle_minimality {n p} {X : matrix n p} {f lambda b} (B : is_oracle X f lambda b) v :
  compatibility X (support b) 3 > 0 /\
  (compatibility X (support v) 3 > 0 -> oracle_criterion X f lambda b <= oracle_criterion X f lambda v).
Proof. destruct B. auto. Qed.
