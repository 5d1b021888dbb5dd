(** The constants of a design bound the ratios that define them. *)
From Coq Require Import Reals Lra Lia Classical ClassicalDescription.
From L1 Require Import Definitions Scalars Vectors.
Open Scope R_scope.

Lemma sup_above (E : R -> Prop) x : bound E -> E x -> x <= sup E.
Proof.
  intros B H. unfold sup. repeat destruct (excluded_middle_informative _); try easy; [|exfalso; eauto].
  destruct (completeness _ _ _) as [s [U L]]. now apply U.
Qed.
Lemma sup_below (E : R -> Prop) m : 0 <= m -> (forall x, E x -> x <= m) -> sup E <= m.
Proof.
  intros M H. unfold sup. repeat destruct (excluded_middle_informative _); try easy.
  destruct (completeness _ _ _) as [s [U L]]. now apply L.
Qed.
Section Nonnegative.
  Context {E : R -> Prop} (H : forall x, E x -> 0 <= x).
  Lemma sup_nonnegative : 0 <= sup E.
  Proof.
    unfold sup. destruct (excluded_middle_informative _); [|lra]. destruct (excluded_middle_informative _) as [N|]; [|lra].
    destruct (completeness _ _ _) as [s [U L]], N as [x X]. exact (Rle_trans _ _ _ (H x X) (U x X)).
  Qed.
  Lemma inf_nonnegative : 0 <= inf E.
  Proof. apply Ropp_0_ge_le_contravar, Rle_ge, sup_below; [lra|]. intros x ?%H. lra. Qed.
  Lemma inf_below x : E x -> inf E <= x.
  Proof.
    intro X. enough (- x <= sup (fun x => E (- x))) by (unfold inf; lra).
    apply sup_above; [exists 0; intros y ?%H; lra|now rewrite Ropp_involutive].
  Qed.
End Nonnegative.

Section Design.
  Context {n p : nat} (X : matrix n p).
  Implicit Types (v : vector p) (J : indices p).
  Lemma fit_nonnegative v : 0 <= fit X v.
  Proof. apply Rmult_le_pos; [apply pow2_ge_0|apply inverse_nonnegative, pos_INR]. Qed.
  Section Ratios.
    Context (among : vector p -> Prop) {above : vector p -> R} (below : vector p -> R) (A : forall v, 0 <= above v).
    Lemma ratios_nonnegative r : ratios among above below r -> 0 <= r.
    Proof. intros (v & _ & B & ->). apply Rmult_le_pos; [auto|apply inverse_nonnegative; lra]. Qed.
    Lemma least_ratio v : among v -> 0 <= below v -> inf (ratios among above below) * below v <= above v.
    Proof.
      intros V [B| <-]; [|now rewrite Rmult_0_r]. replace (above v) with (above v / below v * below v) by (field; lra).
      apply Rmult_le_compat_r; [lra|]. apply (inf_below ratios_nonnegative). now exists v.
    Qed.
    Lemma least_root J v : among v -> 0 <= below v -> (size J = 0 -> below v = 0) ->
      unless_empty J (sqrt (inf (ratios among above below))) ^ 2 * below v <= above v.
    Proof.
      intros V B Z. unfold unless_empty. destruct (Req_EM_T _ _); [now rewrite Z, Rmult_0_r|].
      rewrite pow2_sqrt by apply (inf_nonnegative ratios_nonnegative). now apply least_ratio.
    Qed.
  End Ratios.
  Lemma unless_empty_nonnegative J x : 0 <= x -> 0 <= unless_empty J x.
  Proof. unfold unless_empty. destruct (Req_EM_T _ _); lra. Qed.
  Lemma on_empty v J : size J = 0 -> ‖v ↾ J‖₁ ^ 2 = 0 /\ ‖v ↾ J‖₂ ^ 2 = 0.
  Proof. intro Z. destruct (law_norm_comparison v J) as (_ & _ & A & B). rewrite Z in *. split; nra. Qed.

  Lemma compatibility_nonnegative J L : 0 <= compatibility X J L.
  Proof. apply unless_empty_nonnegative, sqrt_pos. Qed.
  Lemma restricted_eigenvalue_nonnegative J L : 0 <= restricted_eigenvalue X J L.
  Proof. apply unless_empty_nonnegative, sqrt_pos. Qed.
  Lemma full_restricted_eigenvalue_nonnegative J L : 0 <= full_restricted_eigenvalue X J L.
  Proof. apply unless_empty_nonnegative, sqrt_pos. Qed.
  Lemma law_compatibility J L v :
    (in_cone J L v -> compatibility X J L ^ 2 * ‖v ↾ J‖₁ ^ 2 <= size J * fit X v) /\ (size J = 0 -> compatibility X J L = 1).
  Proof.
    split; intro H; [|unfold compatibility, unless_empty; now destruct (Req_EM_T _ _)].
    apply (least_root _ (fun v => ‖v ↾ J‖₁ ^ 2) (fun v => Rmult_le_pos _ _ (size_nonnegative J) (fit_nonnegative v)) J v H (pow2_ge_0 _)), on_empty.
  Qed.
  Lemma law_restricted_eigenvalue J L v : in_cone J L v -> restricted_eigenvalue X J L ^ 2 * ‖v ↾ J‖₂ ^ 2 <= fit X v.
  Proof. intro H. apply (least_root _ (fun v => ‖v ↾ J‖₂ ^ 2) fit_nonnegative J v H (pow2_ge_0 _)), on_empty. Qed.
  Lemma law_restricted_eigenvalue_full J L v : in_cone J L v -> full_restricted_eigenvalue X J L ^ 2 * ‖v‖₂ ^ 2 <= fit X v.
  Proof.
    intro H. apply (least_root _ (fun v => ‖v‖₂ ^ 2) fit_nonnegative J v H (pow2_ge_0 _)). intros [Z _]%(on_empty v).
    assert (‖v ↾ J‖₁ = 0) as E by nra. unfold in_cone in H. rewrite E in H.
    destruct (law_split v J) as [S _], (law_full_norm_comparison v) as (_ & C & _). pose proof (norm2_nonnegative v). nra.
  Qed.

  Section SmallSets.
    Context {constant : indices p -> R} (H : forall J, 0 <= constant J) (s : R).
    Let values r : (exists J, 1 <= size J <= s /\ r = constant J) -> 0 <= r.
    Proof. now intros (J & _ & ->). Qed.
    Lemma small_sets_nonnegative : 0 <= over_small_sets constant s.
    Proof. unfold over_small_sets. destruct (Rlt_dec _ _); [lra|apply (inf_nonnegative values)]. Qed.
    Lemma small_sets_below J : size J >= 1 /\ size J <= s -> over_small_sets constant s <= constant J.
    Proof. intro. unfold over_small_sets. destruct (Rlt_dec _ _); [lra|apply (inf_below values)]. exists J. lra. Qed.
  End SmallSets.
  Definition uniform_eigenvalue_nonnegative s L := small_sets_nonnegative (fun J => restricted_eigenvalue_nonnegative J L) s.
  Definition uniform_full_eigenvalue_nonnegative s L := small_sets_nonnegative (fun J => full_restricted_eigenvalue_nonnegative J L) s.
  Definition law_uniform_eigenvalue s L := small_sets_below (fun J => restricted_eigenvalue_nonnegative J L) s.
  Definition law_uniform_eigenvalue_full s L := small_sets_below (fun J => full_restricted_eigenvalue_nonnegative J L) s.

  Lemma fit_bounded : exists C, forall v, fit X v <= C * ‖v‖₂ ^ 2.
  Proof.
    exists (total n (fun i => @inner p (X i) (X i)) / INR n). intro v. unfold fit. rewrite !norm2_squared.
    pose proof (inverse_nonnegative _ (pos_INR n)).
    enough (⟨X @ v, X @ v⟩ <= ⟨v, v⟩ * total n (fun i => @inner p (X i) (X i))) by (unfold Rdiv; nra).
    rewrite total_times. apply total_le. intros i _. pose proof (@cauchy_schwarz_squared p (X i) v).
    change ((X @ v) i) with (@inner p (X i) v). lra.
  Qed.
  Lemma rayleigh_nonnegative part r : rayleigh X part r -> 0 <= r.
  Proof. apply ratios_nonnegative. intro; apply fit_nonnegative. Qed.
  Lemma rayleigh_least part v : inf (rayleigh X part) * ‖part v‖₂ ^ 2 <= fit X (part v).
  Proof. exact (least_ratio _ (fun v => ‖part v‖₂ ^ 2) (fun v => fit_nonnegative (part v)) v I (pow2_ge_0 _)). Qed.
  Lemma rayleigh_bounded part : bound (rayleigh X part).
  Proof.
    destruct fit_bounded as [C H]. exists C. intros r (w & _ & W & ->). apply (Rmult_le_reg_r _ _ _ W).
    unfold Rdiv. now rewrite Rmult_assoc, Rinv_l, Rmult_1_r by lra.
  Qed.
  Lemma rayleigh_largest part v : fit X (part v) <= sup (rayleigh X part) * ‖part v‖₂ ^ 2.
  Proof.
    destruct fit_bounded as [C H], (pow2_ge_0 ‖part v‖₂) as [B|B]; [|specialize (H (part v)); rewrite <- B in *; lra].
    assert (forall a b, 0 < b -> a / b * b = a) as Q by (intros; field; lra).
    rewrite <- (Q (fit _ _) _ B). apply Rmult_le_compat_r; [lra|]. apply sup_above; [apply rayleigh_bounded|now exists v].
  Qed.
  Definition least_eigenvalue_nonnegative := inf_nonnegative (rayleigh_nonnegative (fun v => v)).
  Definition largest_eigenvalue_nonnegative := sup_nonnegative (rayleigh_nonnegative (fun v => v)).
  Definition least_block_eigenvalue_nonnegative J := unless_empty_nonnegative J _ (inf_nonnegative (rayleigh_nonnegative (fun v => v ↾ J))).
  Definition largest_block_eigenvalue_nonnegative J := unless_empty_nonnegative J _ (sup_nonnegative (rayleigh_nonnegative (fun v => v ↾ J))).
  Definition law_eigenvalue_least := rayleigh_least (fun v => v).
  Definition law_eigenvalue_largest := rayleigh_largest (fun v => v).
  Lemma on_block J x v : unless_empty J x * ‖v ↾ J‖₂ ^ 2 = x * ‖v ↾ J‖₂ ^ 2.
  Proof. unfold unless_empty. destruct (Req_EM_T _ _) as [[_ ->]%(on_empty v)|]; ring. Qed.
  Lemma law_eigenvalue_least_block J v : least_block_eigenvalue X J * ‖v ↾ J‖₂ ^ 2 <= fit X (v ↾ J).
  Proof. unfold least_block_eigenvalue. rewrite on_block. apply (rayleigh_least (fun v => v ↾ J)). Qed.
  Lemma law_eigenvalue_largest_block J v : fit X (v ↾ J) <= largest_block_eigenvalue X J * ‖v ↾ J‖₂ ^ 2.
  Proof. unfold largest_block_eigenvalue. rewrite on_block. apply (rayleigh_largest (fun v => v ↾ J)). Qed.

  Definition gram v := / INR n · X ^T@ X @ v.
  Lemma coherence_nonnegative : 0 <= coherence X.
  Proof. apply largest_nonnegative. Qed.
  Lemma off_diagonal v {j} : (j < p)%nat -> Rabs (gram v j - ‖column X j‖₂ ^ 2 / INR n * v j) <= coherence X * ‖v‖₁.
  Proof.
    intro H. set (u := (fun k => if Nat.eqb j k then 0 else ⟨column X j, column X k⟩ / INR n) : vector p).
    assert (‖u‖∞ <= coherence X) as U.
    { refine (Rle_trans _ _ _ _ (largest_entry p _ j H)). apply largest_le; [apply largest_nonnegative|]. intros k K.
      refine (Rle_trans _ _ _ _ (largest_entry p _ k K)). unfold u. destruct (Nat.eqb j k); [rewrite Rabs_R0|]; lra. }
    replace (_ - _) with ⟨u, v⟩; [pose proof (law_holder u v); pose proof (norm1_nonnegative v); apply Rabs_le; nra|].
    enough (⟨u, v⟩ + ‖column X j‖₂ ^ 2 / INR n * v j * 1 = gram v j) by lra.
    rewrite <- (total_unit j (fun _ x => ‖column X j‖₂ ^ 2 / INR n * v j * x) H) by (intro; ring).
    change (gram v j) with (/ INR n * ⟨column X j, X @ v⟩). rewrite <- inner_adjoint, norm2_squared.
    unfold inner at 1 3. rewrite total_plus, total_times. apply total_eq. intros k _. unfold u, unit_vector, only.
    change ((X ^T@ column X j) k) with ⟨column X k, column X j⟩. rewrite (Nat.eqb_sym k j), (inner_symmetric (column X k)).
    destruct (Nat.eqb_spec j k) as [->|]; unfold Rdiv; ring.
  Qed.
  Lemma law_coherence v J : ‖gram (v ↾ J) ↾ complement J‖∞ <= coherence X * ‖v ↾ J‖₁.
  Proof.
    pose proof (Rmult_le_pos _ _ coherence_nonnegative (norm1_nonnegative (v ↾ J))). apply largest_le; [easy|].
    intros j A%(off_diagonal (v ↾ J)). unfold masked at 1, complement. unfold masked at 2 in A.
    destruct (J j); simpl negb; cbv iota; [now rewrite Rabs_R0|now rewrite Rmult_0_r, Rminus_0_r in A].
  Qed.
  Lemma law_coherence_normalised v J : (1 <= n)%nat -> normalised X ->
    ‖gram (v ↾ J) ↾ complement J‖∞ <= coherence X * ‖v ↾ J‖₁ /\ ‖gram v ⊖ v‖∞ <= coherence X * ‖v‖₁.
  Proof.
    intros P%length_positive N. split; [apply law_coherence|].
    apply largest_le; [apply (Rmult_le_pos _ _ coherence_nonnegative (norm1_nonnegative v))|]. intros j H.
    refine (Rle_trans _ _ _ _ (off_diagonal v H)). rewrite (N j H). right. f_equal. unfold plus, scaled. field. lra.
  Qed.
End Design.
