(** A space with sub-Gaussian noise, so that no theorem about chance holds for want of one: n fair signs. *)
From Coq Require Import Reals Lra List ClassicalDescription.
From L1 Require Import Definitions Scalars Vectors.
Open Scope R_scope.

Lemma rises f f' x : 0 <= x -> (forall c, derivable_pt_lim f c (f' c)) -> (forall c, 0 < c -> 0 <= f' c) -> f 0 <= f x.
Proof.
  intros [X| <-] D P; [|lra]. destruct (MVT_cor2 f f' 0 x X (fun c _ => D c)) as (c & E & C%proj1%P). nra.
Qed.
Lemma sinh_below x : 0 <= x -> sinh x <= x * cosh x.
Proof.
  intro X. enough (0 * cosh 0 - sinh 0 <= x * cosh x - sinh x) by (rewrite sinh_0 in *; lra).
  apply (rises (fun x => x * cosh x - sinh x) (fun x => 1 * cosh x + x * sinh x - cosh x) x X); intro c.
  - exact (derivable_pt_lim_minus _ _ c _ _
      (derivable_pt_lim_mult _ _ c _ _ (derivable_pt_lim_id c) (derivable_pt_lim_cosh c)) (derivable_pt_lim_sinh c)).
  - intro C. pose proof (sinh_lt 0 c C) as S. rewrite sinh_0 in S. nra.
Qed.
Lemma cosh_below x : cosh x <= exp (x ^ 2 / 2).
Proof.
  assert (forall x, 0 <= x -> cosh x <= exp (x ^ 2 / 2)) as H.
  { clear x. intros x X. set (g x := - / 2 * (x * x)).
    assert (- (cosh 0 * exp (g 0)) <= - (cosh x * exp (g x))) as K.
    { apply (rises (fun x => - (cosh x * exp (g x)))
        (fun x => - (sinh x * exp (g x) + cosh x * (exp (g x) * (- / 2 * (1 * x + x * 1))))) x X); intro c.
      - pose proof (derivable_pt_lim_scal _ (- / 2) c _ (derivable_pt_lim_mult _ _ c _ _ (derivable_pt_lim_id c) (derivable_pt_lim_id c))) as G.
        exact (derivable_pt_lim_opp _ c _ (derivable_pt_lim_mult _ _ c _ _ (derivable_pt_lim_cosh c)
          (derivable_pt_lim_comp _ _ c _ _ G (derivable_pt_lim_exp _)))).
      - intros C%Rlt_le%sinh_below. pose proof (exp_pos (g c)). nra. }
    apply (Rmult_le_reg_r _ _ _ (exp_pos (g x))). rewrite <- exp_plus, cosh_0 in *.
    replace (x ^ 2 / 2 + g x) with (g 0) by (unfold g; lra). lra. }
  destruct (Rle_dec 0 x); [auto|]. specialize (H (- x) ltac:(lra)). unfold cosh in *.
  replace ((- x) ^ 2) with (x ^ 2) in H by ring. rewrite Ropp_involutive in H. lra.
Qed.

Fixpoint mean n (Y : list bool -> R) :=
  match n with O => Y nil | S k => (mean k (fun w => Y (true :: w)) + mean k (fun w => Y (false :: w))) / 2 end.
Lemma mean_le n : forall Y Z, (forall w, Y w <= Z w) -> mean n Y <= mean n Z.
Proof. induction n; simpl; intros; [easy|]. apply Rmult_le_compat_r; [lra|]. now apply Rplus_le_compat; apply IHn. Qed.
Lemma mean_constant n c : mean n (fun _ => c) = c.
Proof. induction n; simpl; lra. Qed.
Lemma mean_plus n : forall Y Z, mean n Y + mean n Z = mean n (fun w => Y w + Z w).
Proof. induction n; simpl; intros; [|rewrite <- !IHn]; lra. Qed.
Lemma mean_times n c : forall Y, c * mean n Y = mean n (fun w => c * Y w).
Proof. induction n; simpl; intros; [|rewrite <- !IHn]; lra. Qed.
Definition indicator (P : Prop) := if excluded_middle_informative P then 1 else 0.
Local Ltac pointwise w := apply mean_le; intro w; unfold indicator; repeat destruct (excluded_middle_informative _); try lra.

Definition coin_tosses (n : nat) : space.
Proof.
  refine (Build_space (list bool) nil (fun A => mean n (fun w => indicator (A w))) (fun Y m => mean n Y <= m) _ _ _ _ _).
  1, 2: rewrite mean_constant; unfold indicator; now destruct (excluded_middle_informative _).
  - intros A B H. pointwise w. exfalso; auto.
  - intros A B. rewrite mean_plus. pointwise w. tauto.
  - intros Y m t P M T. rewrite mean_times. refine (Rle_trans _ _ _ _ M). pointwise w. specialize (P w). lra.
Defined.
Definition fair_signs n (sigma : R) (w : coin_tosses n) : vector n := fun i => if nth i w true then sigma else - sigma.

Lemma total_first n f : total (S n) f = f O + total n (fun i => f (S i)).
Proof. induction n; simpl in *; lra. Qed.
Theorem fair_signs_are_subgaussian n sigma : subgaussian (fair_signs n sigma) sigma.
Proof.
  intro f. rewrite norm2_squared. unfold inner, fair_signs. cbn [mean_at_most coin_tosses outcome].
  revert f. unfold vector. induction n as [|n IH]; intro f; [apply exp_monotone; simpl; lra|].
  specialize (IH (fun i => f (S i))). cbv beta in IH. set (m := mean n _) in IH. set (e := exp _) in IH.
  apply Rle_trans with ((exp (f O * sigma) * m + exp (f O * - sigma) * m) / 2).
  - apply Rmult_le_compat_r; [lra|]. unfold m. rewrite !mean_times.
    apply Rplus_le_compat; apply mean_le; intro w; rewrite total_first, exp_plus; apply Rle_refl.
  - apply Rle_trans with (exp ((f O * sigma) ^ 2 / 2) * e).
    + pose proof (cosh_below (f O * sigma)) as C. unfold cosh in C. rewrite <- Ropp_mult_distr_r.
      pose proof (exp_pos (f O * sigma)). pose proof (exp_pos (- (f O * sigma))). assert (0 < e) by apply exp_pos. nra.
    + unfold e. rewrite <- exp_plus, total_first. apply exp_monotone. lra.
Qed.
