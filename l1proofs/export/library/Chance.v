(** Tail bounds of sub-Gaussian noise, from Markov's inequality and the union bound.

    A certificate's steps mention a standard normal Z and expectations, which an abstract space lacks. Each is
    given a stand-in here that obeys the same laws. Only lemmas use them: a claim that mentions one is refused. *)
From Coq Require Import Reals Lra Lia Classical ClassicalDescription FunctionalExtensionality.
From L1 Require Import Definitions Scalars Vectors Design.
Open Scope R_scope.

(** For Pr(Z > t), Chernoff's bound. For E[exp(g(Z))] with g affine, its value from g(0) and g(1). *)
Definition normal_tail t := if Rle_dec 0 t then exp (- t ^ 2 / 2) else 1.
Definition normal_mean g0 g1 := exp (g0 + (g1 - g0) ^ 2 / 2).
Lemma normal_tail_nonnegative t : 0 <= normal_tail t.
Proof. unfold normal_tail. destruct (Rle_dec _ _); [left; apply exp_pos|lra]. Qed.
Lemma normal_tail_at_most t : normal_tail t <= 1.
Proof. unfold normal_tail. destruct (Rle_dec _ _); [rewrite <- exp_0; apply exp_monotone; nra|lra]. Qed.
Lemma law_markov_normal t s : s >= 0 -> normal_tail t * exp (s * t) <= normal_mean (s * 0) (s * 1).
Proof.
  intro. pose proof (pow2_ge_0 (s - t)). unfold normal_tail.
  destruct (Rle_dec _ _); [rewrite <- exp_plus|rewrite Rmult_1_l]; apply exp_monotone; nra.
Qed.
Lemma law_gaussian_integral a c :
  1 > 0 /\ normal_mean (c + 0 ^ 2 * (1 / 2) - (0 - a) ^ 2 * (1 / 2)) (c + 1 ^ 2 * (1 / 2) - (1 - a) ^ 2 * (1 / 2)) = exp c.
Proof. split; [lra|]. unfold normal_mean. f_equal. field. Qed.

Section Chance.
  Context {Omega : space}.
  Implicit Types (A B : Omega -> Prop) (Y : Omega -> R).
  Lemma Pr_nonnegative A : 0 <= Pr A.
  Proof. rewrite <- (Pr_never Omega). now apply Pr_monotone. Qed.
  Lemma Pr_at_most A : Pr A <= 1.
  Proof. rewrite <- (Pr_always Omega). now apply Pr_monotone. Qed.
  Lemma Pr_same A B : (forall w, A w -> B w) -> (forall w, B w -> A w) -> Pr A = Pr B.
  Proof. intros. now apply Rle_antisym; apply Pr_monotone. Qed.
  Lemma Pr_sure A : (forall w, A w) -> Pr A >= 1.
  Proof. intro. rewrite <- (Pr_always Omega). now apply Rle_ge, Pr_monotone. Qed.
  Lemma no_event : Pr (fun _ : Omega => False) <= 0.
  Proof. right. apply Pr_never. Qed.
  Lemma another_event B {A x} : Pr A <= x -> Pr (fun w => A w \/ B w) <= x + Pr B.
  Proof. pose proof (Pr_union Omega A B). lra. Qed.
  Lemma set_aside {A B x y} : Pr B <= x -> x <= y -> (forall w, A w -> B w) -> Pr A <= y.
  Proof. intros ? ? ?%Pr_monotone. lra. Qed.

  (** For E[Y], the least bound that Markov's inequality could use. *)
  Definition tails Y r := exists c, 0 < c /\ r = c * Pr (fun w => c <= Y w).
  Definition weak_mean Y := sup (tails Y).
  Definition weakly_integrable Y := if excluded_middle_informative (bound (tails Y)) then 1 else 0.
  Lemma weakly_integrable_nonnegative Y : 0 <= weakly_integrable Y.
  Proof. unfold weakly_integrable. destruct (excluded_middle_informative _); lra. Qed.
  Lemma moment_bound Y m : (forall c, 0 < c -> c * Pr (fun w => c <= Y w) <= m) -> weakly_integrable Y > 0 /\ weak_mean Y <= m.
  Proof.
    intro H. assert (forall r, tails Y r -> r <= m) as U by (intros r (c & C & ->); auto). split.
    - unfold weakly_integrable. destruct (excluded_middle_informative _) as [|[]]; [lra|now exists m].
    - apply sup_below; [|easy]. specialize (H 1 Rlt_0_1). pose proof (Pr_nonnegative (fun w => 1 <= Y w)). lra.
  Qed.
  Lemma chernoff Y t s : s >= 0 ->
    Pr (fun w => Y w > t) * exp (s * t) <= exp (s * t) * Pr (fun w => exp (s * t) <= exp (s * Y w)).
  Proof.
    intro. rewrite Rmult_comm. apply Rmult_le_compat_l; [left; apply exp_pos|].
    apply Pr_monotone. intros. apply exp_monotone. nra.
  Qed.
  Lemma law_markov Y t s : weakly_integrable (fun w => exp (s * Y w)) > 0 -> s >= 0 ->
    Pr (fun w => Y w > t) * exp (s * t) <= weak_mean (fun w => exp (s * Y w)).
  Proof.
    unfold weakly_integrable. destruct (excluded_middle_informative _); [|lra]. intros _ S.
    apply (Rle_trans _ _ _ (chernoff Y t s S)), sup_above; [easy|]. eexists. split; [apply exp_pos|easy].
  Qed.

  Context {n : nat} {noise : Omega -> vector n} {sigma : R} (N : subgaussian noise sigma).
  Lemma one_direction f c : 0 < c -> c * Pr (fun w => c <= exp ⟨f, noise w⟩) <= exp (sigma ^ 2 * ‖f‖₂ ^ 2 / 2).
  Proof. apply (Pr_markov Omega (fun w => exp ⟨f, noise w⟩)); [left; apply exp_pos|apply N]. Qed.
  Lemma law_subgaussian f : weakly_integrable (fun w => exp ⟨f, noise w⟩) > 0 /\
    weak_mean (fun w => exp ⟨f, noise w⟩) <= exp (sigma ^ 2 * ‖f‖₂ ^ 2 * (1 / 2)).
  Proof. apply moment_bound. intros c C. apply (Rle_trans _ _ _ (one_direction f c C)), exp_monotone. lra. Qed.

  Context {p : nat} {X : matrix n p} (P : (1 <= p)%nat) (C : bounded_columns X).
  Lemma all_directions s c : 0 < c ->
    c * Pr (fun w => c <= exp (s * ‖X ^T@ noise w‖∞)) <= 2 * INR p * exp (INR n * sigma ^ 2 * s ^ 2 * (1 / 2)).
  Proof.
    intro H. set (m := exp (INR n * _ * _ * _)). set (E a j := fun w => c <= exp (a * (X ^T@ noise w) j)).
    assert (forall a j, a ^ 2 = s ^ 2 -> (j < p)%nat -> c * Pr (E a j) <= m) as A.
    { intros a j S J%C. eapply Rle_trans; [|eapply Rle_trans; [apply (one_direction (a · column X j) c H)|apply exp_monotone]].
      - apply Rmult_le_compat_l; [lra|]. apply Pr_monotone. intro w. now rewrite inner_symmetric, inner_scaled, inner_symmetric.
      - rewrite norm2_scaled, Rpow_mult_distr, pow2_abs, S. pose proof (pow2_ge_0 (sigma * s)). nra. }
    assert (forall k, (k <= p)%nat -> c * Pr (fun w => exists j, (j < k)%nat /\ (E s j w \/ E (- s) j w)) <= 2 * INR k * m) as U.
    { induction k as [|k IH]; intro K.
      - rewrite (Pr_same _ (fun _ => False)), Pr_never; [simpl; lra|now intros w (j & ? & _)|easy].
      - pose proof (A s k eq_refl K). pose proof (A (- s) k ltac:(ring) K). specialize (IH ltac:(lia)). rewrite S_INR.
        match type of IH with c * Pr ?B <= _ => pose proof (another_event (E (- s) k) (another_event (E s k) (Rle_refl (Pr B)))) as V end.
        eapply Rle_trans; [apply Rmult_le_compat_l; [lra|apply (set_aside V (Rle_refl _))]|lra].
        intros w (j & J & ?). destruct (Nat.eq_dec j k) as [->|]; [tauto|]. do 2 left. exists j. split; [lia|easy]. }
    refine (Rle_trans _ _ _ _ (U p (le_n p))). apply Rmult_le_compat_l; [lra|]. apply Pr_monotone. intro w.
    assert (exists j, (j < p)%nat /\ ‖X ^T@ noise w‖∞ = Rabs ((X ^T@ noise w) j)) as (j & J & ->).
    { destruct (largest_attained p (fun i => Rabs ((X ^T@ noise w) i))) as [Z|]; [|easy]. exists 0%nat. split; [easy|].
      apply Rle_antisym; [unfold norm_inf; rewrite Z; apply Rabs_pos|now apply norm_inf_entry]. }
    intro W. exists j. split; [easy|]. unfold E. unfold Rabs in W. destruct (Rcase_abs _); [right|now left].
    now rewrite <- Ropp_mult_distr_l, Ropp_mult_distr_r.
  Qed.
  Definition law_subgaussian_maximum s := moment_bound _ _ (all_directions s).
  Lemma law_union_bound t : (1 <= n)%nat -> sigma > 0 -> t >= 0 ->
    Pr (fun w => ‖X ^T@ noise w‖∞ > sigma * sqrt (INR n) * t) <= 2 * INR p * normal_tail t.
  Proof.
    intros L%length_positive S T. unfold normal_tail. destruct (Rle_dec _ _); [|lra]. pose proof (sqrt_lt_R0 _ L) as Q.
    set (s := t / (sigma * sqrt (INR n))). assert (s >= 0) as Z by (apply Rle_ge, Rmult_le_pos; [|apply inverse_nonnegative]; nra).
    apply (Rmult_le_reg_r (exp (s * (sigma * sqrt (INR n) * t)))); [apply exp_pos|].
    apply (Rle_trans _ _ _ (chernoff _ _ s Z)), (Rle_trans _ _ _ (all_directions s _ (exp_pos _))).
    rewrite (Rmult_assoc (2 * INR p)), <- exp_plus. right. do 2 f_equal. rewrite <- (sqrt_sqrt (INR n)) at 1 by lra. unfold s. field. lra.
  Qed.
End Chance.
Lemma same_variable {Omega : space} (F : (Omega -> R) -> R) Y Z : (forall w, Y w = Z w) -> F Y = F Z.
Proof. now intros ->%functional_extensionality. Qed.
