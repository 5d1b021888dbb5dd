(** Each design constant is attained. The vector is built from upper limits, entry by entry, so it needs no choice. *)
From Coq Require Import Reals Lra Lia Classical ClassicalDescription.
From L1 Require Import Definitions Scalars Vectors Design.
Open Scope R_scope.

Lemma sup_approached (E : R -> Prop) e : bound E -> (exists x, E x) -> 0 < e -> exists x, E x /\ sup E - e < x.
Proof.
  intros B N P. unfold sup. repeat destruct (excluded_middle_informative _); try easy.
  destruct (completeness _ _ _) as [s [U L]]. simpl. apply NNPP. intro H. enough (s <= s - e) by lra.
  apply L. intros x X. apply Rnot_lt_le. eauto.
Qed.
Lemma inf_approached (E : R -> Prop) e : (forall x, E x -> 0 <= x) -> (exists x, E x) -> 0 < e ->
  exists x, E x /\ inf E - e < x < inf E + e.
Proof.
  intros H [y Y] P. destruct (sup_approached (fun x => E (- x)) e) as (x & X & L); [| |easy|].
  - exists 0. intros x ?%H. lra.
  - exists (- y). now rewrite Ropp_involutive.
  - exists (- x). pose proof (inf_below H _ X). unfold inf in *. split; [easy|lra].
Qed.

(** Sets of vectors that shrink as e falls to 0, and a point that all of them come close to. *)
Definition family := R -> (nat -> R) -> Prop.
Definition shrinks (A : family) := (forall e, 0 < e -> exists v, A e v) /\ forall d e v, d <= e -> A d v -> A e v.
Definition reached (A : family) j t := forall e, 0 < e -> exists v, A e v /\ t <= v j.
Fixpoint narrowed (A : family) k : family :=
  match k with O => A | S j => fun e v => narrowed A j e v /\ Rabs (v j - sup (reached (narrowed A j) j)) < e end.
Definition cluster A j := sup (reached (narrowed A j) j).
Lemma narrowed_close A k e v : narrowed A k e v -> A e v /\ forall j, (j < k)%nat -> Rabs (v j - cluster A j) < e.
Proof.
  induction k as [|k IH]; [easy|]. intros [[? H]%IH ?]. split; [easy|]. intros j J.
  destruct (Nat.eq_dec j k) as [->|]; [easy|apply H; lia].
Qed.
Lemma narrowed_shrinks A C k : shrinks A -> (forall e v j, A e v -> (j < k)%nat -> Rabs (v j) <= C) -> shrinks (narrowed A k).
Proof.
  intros Z. induction k as [|k IH]; [easy|]. intro B. destruct IH as [N M]; [eauto|]. cbn [narrowed].
  assert (forall e v, narrowed A k e v -> - C <= v k <= C) as K.
  { intros e v [V _]%narrowed_close. specialize (B e v k V ltac:(lia)). by_signs. }
  set (E := reached _ k). split; [|intros d e v ? []; split; [eauto|lra]]. intros e P.
  assert (bound E) as U by (exists C; intros t T; destruct (T 1 Rlt_0_1) as (v & ?%K & ?); lra).
  destruct (sup_approached E e U) as (t & T & L); [|easy|].
  { exists (- C). intros d (v & V)%N. exists v. split; [easy|apply (K d v V)]. }
  apply NNPP. intro H. enough (sup E + e <= sup E) by lra. apply (sup_above E _ U). intros d D.
  destruct (T _ (Rmin_pos d e D P)) as (v & V & W). exists v. split; [exact (M _ _ v (Rmin_l d e) V)|].
  apply Rnot_lt_le. intro. apply H. exists v. split; [exact (M _ _ v (Rmin_r d e) V)|apply Rabs_def1; lra].
Qed.

Section Continuity.
  Context (p : nat).
  Definition continuous (F : (nat -> R) -> R) := forall x e, 0 < e ->
    exists d, 0 < d /\ forall v, (forall j, (j < p)%nat -> Rabs (v j - x j) < d) -> Rabs (F v - F x) < e.
  Lemma continuous_constant c : continuous (fun _ => c).
  Proof. intros x e P. exists 1. split; [lra|]. intros. by_signs. Qed.
  Lemma continuous_entry j : (j < p)%nat -> continuous (fun v => v j).
  Proof. intros J x e P. exists e. auto. Qed.
  Lemma continuous_pair (op : R -> R -> R) F G :
    (forall a b e, 0 < e -> exists d, 0 < d /\ forall s t, Rabs (s - a) < d -> Rabs (t - b) < d -> Rabs (op s t - op a b) < e) ->
    continuous F -> continuous G -> continuous (fun v => op (F v) (G v)).
  Proof.
    intros O A B x e P. destruct (O (F x) (G x) e P) as (d & D & H), (A x d D) as (a & ? & K), (B x d D) as (b & ? & L).
    exists (Rmin a b). split; [now apply Rmin_pos|]. pose proof (Rmin_l a b). pose proof (Rmin_r a b).
    intros v V. apply H; [apply K|apply L]; intros j ?%V; lra.
  Qed.
  Lemma continuous_plus F G : continuous F -> continuous G -> continuous (fun v => F v + G v).
  Proof.
    apply (continuous_pair Rplus). intros a b e P. exists (e / 2). split; [lra|].
    intros s t ?%Rabs_def2 ?%Rabs_def2. apply Rabs_def1; lra.
  Qed.
  Lemma continuous_times F G : continuous F -> continuous G -> continuous (fun v => F v * G v).
  Proof.
    apply (continuous_pair Rmult). intros a b e P. pose proof (Rabs_pos a). pose proof (Rabs_pos b).
    set (d := e / (Rabs a + Rabs b + 1 + e)). assert (d * (Rabs a + Rabs b + 1 + e) = e) by (unfold d; field; lra).
    assert (0 < d) by (apply Rdiv_lt_0_compat; lra). clearbody d. assert (d < 1) by nra. exists d. split; [easy|]. intros s t A B.
    replace (s * t - a * b) with (a * (t - b) + b * (s - a) + (s - a) * (t - b)) by ring.
    pose proof (Rabs_triang (a * (t - b)) (b * (s - a))) as T. apply (Rle_lt_trans _ _ _ (Rabs_triang _ _)). rewrite !Rabs_mult in *.
    pose proof (Rabs_pos (s - a)). pose proof (Rabs_pos (t - b)).
    assert (Rabs a * Rabs (t - b) <= Rabs a * d /\ Rabs b * Rabs (s - a) <= Rabs b * d) by (split; apply Rmult_le_compat_l; lra).
    assert (Rabs (s - a) * Rabs (t - b) < d * 1) by (apply Rmult_le_0_lt_compat; lra). assert (0 < d * e) by now apply Rmult_lt_0_compat. lra.
  Qed.
  Lemma continuous_abs F : continuous F -> continuous (fun v => Rabs (F v)).
  Proof. intros A x e (d & ? & H)%(A x). exists d. split; [easy|]. intros v ?%H. now apply (Rle_lt_trans _ _ _ (Rabs_triang_inv2 _ _)). Qed.
  Lemma continuous_if (b : bool) F : continuous F -> continuous (fun v => if b then F v else 0).
  Proof. destruct b; auto using continuous_constant. Qed.
  Lemma continuous_total k F : (forall j, (j < k)%nat -> continuous (fun v => F v j)) -> continuous (fun v => total k (F v)).
  Proof. induction k; intro H; simpl; [apply continuous_constant|apply continuous_plus; auto]. Qed.
  Lemma continuous_as F G : (forall v, F v = G v) -> continuous G -> continuous F.
  Proof. intros E A x e (d & ? & H)%(A x). exists d. split; [easy|]. intro v. rewrite !E. apply H. Qed.
  Lemma continuous_square n A : (forall j, (j < n)%nat -> continuous (fun v => A v j)) -> continuous (fun v => @norm2 n (A v) ^ 2).
  Proof. intro. apply (continuous_as _ _ (fun v => norm2_squared _)), continuous_total. auto using continuous_times. Qed.
  Lemma at_cluster A F c : shrinks (narrowed A p) -> continuous F -> (forall e v, 0 < e -> A e v -> F v <= c + e) -> F (cluster A) <= c.
  Proof.
    intros [N _] K H. apply Rnot_lt_le. intro P. set (e := F (cluster A) - c). assert (e = F (cluster A) - c) by easy.
    destruct (K (cluster A) (e / 2)) as (d & D & L); [lra|].
    assert (0 < Rmin d (e / 2)) as Q by (apply Rmin_pos; lra). pose proof (Rmin_l d (e / 2)). pose proof (Rmin_r d (e / 2)).
    destruct (N _ Q) as (v & [V%(H _ _ Q) W]%narrowed_close). destruct (Rabs_def2 _ _ (L v ltac:(intros j ?%W; lra))). lra.
  Qed.
  Lemma at_cluster_equal A F c : shrinks (narrowed A p) -> continuous F ->
    (forall e v, 0 < e -> A e v -> c - e <= F v <= c + e) -> F (cluster A) = c.
  Proof.
    intros Z K H. apply Rle_antisym; [apply at_cluster; [easy..|apply H]|]. enough (-1 * F (cluster A) <= - c) by lra.
    apply (at_cluster A (fun v => -1 * F v)); [easy|auto using continuous_times, continuous_constant|]. intros e v P ?%(H e v P). lra.
  Qed.
End Continuity.

Section Attained.
  Context {n p : nat} (X : matrix n p).
  Implicit Types (v : vector p) (J : indices p) (N : vector p -> R).
  Lemma continuous_fit : continuous p (fit X).
  Proof.
    apply continuous_times; [|apply continuous_constant]. apply continuous_square. intros i _.
    apply continuous_total. auto using continuous_times, continuous_constant, continuous_entry.
  Qed.
  Lemma continuous_part J : continuous p (fun v => ‖v ↾ J‖₁).
  Proof. apply continuous_total. intros. now apply continuous_abs, continuous_if, continuous_entry. Qed.
  Lemma part_scaled J N c v : (forall c v, N (c · v) = Rabs c * N v) -> N ((c · v) ↾ J) = Rabs c * N (v ↾ J).
  Proof. intros <-. f_equal. by_entries i. unfold scaled. destruct (J i); ring. Qed.
  Lemma fit_scaled c v : fit X (c · v) = c ^ 2 * fit X v.
  Proof. unfold fit. rewrite image_scaled, norm2_scaled, Rpow_mult_distr, pow2_abs. unfold Rdiv. ring. Qed.

  (** What may stand below the line of a ratio on a cone of J. *)
  Definition denominator J N := continuous p (fun v => N v ^ 2) /\ (forall c v, N (c · v) = Rabs c * N v) /\ forall v, ‖v ↾ J‖∞ <= N v.
  Lemma l1_part J : denominator J (fun v => ‖v ↾ J‖₁).
  Proof.
    split; [simpl; auto using continuous_times, continuous_part, continuous_constant|].
    split; intros; [apply part_scaled, norm1_scaled|pose proof (law_norm_comparison v J); lra].
  Qed.
  Lemma l2_part J : denominator J (fun v => ‖v ↾ J‖₂).
  Proof.
    split; [apply continuous_square; intros; now apply continuous_if, continuous_entry|].
    split; intros; [apply part_scaled, norm2_scaled|apply law_norm_comparison].
  Qed.
  Lemma l2_whole J : denominator J norm2.
  Proof.
    split; [apply continuous_square, continuous_entry|]. split; [apply norm2_scaled|]. intro v.
    destruct (law_split v J) as [_ E], (law_full_norm_comparison v) as [H _]. rewrite E in H. exact (Rle_trans _ _ _ (Rmax_l _ _) H).
  Qed.

  Definition attaining J L N c m := cluster (fun e v => in_cone J L v /\ N v = 1 /\ m - e <= c * fit X v <= m + e) : vector p.
  Lemma attains J L N c m : 0 <= L -> denominator J N ->
    (forall e, 0 < e -> exists r, ratios (in_cone J L) (fun v => c * fit X v) (fun v => N v ^ 2) r /\ m - e < r < m + e) ->
    let w := attaining J L N c m in in_cone J L w /\ N w = 1 /\ m = c * fit X w.
  Proof.
    intros Z (K & H & B) E. unfold attaining. set (A := fun e v => _ /\ _). cbv zeta.
    assert (forall v, 0 <= N v) as P by (intro v; apply (Rle_trans _ _ _ (norm_inf_nonnegative _) (B v))).
    assert (shrinks (narrowed A p)) as W.
    { apply (narrowed_shrinks A ((1 + L) * (INR p * 1))); [split|].
      - intros e (r & (v & V & Q & ->) & ?)%E. assert (0 < N v) as D by (specialize (P v); nra). exists (/ N v · v).
        pose proof (Rinv_0_lt_compat _ D). unfold A, in_cone in *.
        rewrite H, fit_scaled, !(part_scaled _ _ _ _ norm1_scaled), Rabs_pos_eq by lra.
        replace (c * _) with (c * fit X v / N v ^ 2) by (field; lra). split; [nra|]. split; [field|]; lra.
      - intros d e v ? (? & ? & ?). split; [easy|lra].
      - intros e v j (V & U & _) I%(norm1_entry v). destruct (@law_split p v J) as [T _]. unfold in_cone in V.
        enough (‖v ↾ J‖₁ <= INR p * 1) by nra. rewrite <- total_constant, <- U. apply total_le. intros i Hi.
        exact (Rle_trans _ _ _ (norm_inf_entry _ Hi) (B v)). }
    split; [|split].
    - enough (‖cluster A ↾ complement J‖₁ + - L * ‖cluster A ↾ J‖₁ <= 0) by (unfold in_cone; lra).
      apply (at_cluster p A (fun v => ‖v ↾ complement J‖₁ + - L * ‖v ↾ J‖₁) 0 W); [|intros e v ? [V _]; unfold in_cone in V; lra].
      auto using continuous_plus, continuous_times, continuous_constant, continuous_part.
    - enough (N (cluster A) ^ 2 = 1) by (specialize (P (cluster A)); nra).
      apply (at_cluster_equal p A _ 1 W K). intros e v ? (_ & -> & _). lra.
    - symmetry. apply (at_cluster_equal p A (fun v => c * fit X v) m W); [|now intros e v _ (_ & _ & ?)].
      apply continuous_times; [apply continuous_constant|apply continuous_fit].
  Qed.

  Lemma on_its_set J v : in_cone J 0 (v ↾ J).
  Proof.
    unfold in_cone, norm1 at 1. rewrite total_zero; [lra|]. intros i _. unfold masked, complement. destruct (J i); apply Rabs_R0.
  Qed.
  Lemma masked_twice J v : v ↾ J ↾ J = v ↾ J.
  Proof. by_entries i. now destruct (J i). Qed.
  Lemma some_vector J N : denominator J N -> size J >= 1 -> 0 < N (ones p ↾ J) ^ 2.
  Proof.
    intros (_ & _ & B) Z. specialize (B (ones p ↾ J)). rewrite masked_twice in B. apply pow_lt, (fun H => Rlt_le_trans _ _ _ H B).
    destruct (law_norm_comparison (ones p) J) as (_ & _ & _ & H), (norm_inf_nonnegative (ones p ↾ J)) as [|E]; [easy|].
    rewrite <- E, norm2_squared in H. replace ⟨_, _⟩ with (size J) in H; [lra|].
    apply total_eq. intros i _. unfold unit_vector, masked, ones. destruct (J i); ring.
  Qed.
  Lemma empty_or_not J x (P : R -> Prop) : (size J >= 1 -> P x) ->
    size J < 1 /\ unless_empty J x = 1 \/ size J >= 1 /\ P (unless_empty J x).
  Proof.
    intro H. unfold unless_empty. destruct (Req_EM_T _ _) as [|Z]; [left; lra|right]. enough (size J >= 1) by auto.
    pose proof (size_nonnegative J) as K. destruct (size_whole J) as [k E]. rewrite E in *.
    apply Rle_ge, IZR_le. apply le_IZR in K. assert (k <> 0%Z) by now intros ->. lia.
  Qed.

  Lemma root_attained J L N c F : L >= 0 -> denominator J N -> 0 <= c -> (forall v, F v = c * fit X v) ->
    let m := inf (ratios (in_cone J L) F (fun v => N v ^ 2)) in let w := attaining J L N c m in
    size J < 1 /\ unless_empty J (sqrt m) = 1 \/ size J >= 1 /\ in_cone J L w /\ N w = 1 /\ unless_empty J (sqrt m) ^ 2 = F w.
  Proof.
    intros Z D C E m w. apply (empty_or_not J _ (fun x => _ /\ _ /\ x ^ 2 = _)). intro Q.
    assert (forall v, 0 <= F v) as P by (intro v; rewrite E; apply (Rmult_le_pos _ _ C), fit_nonnegative).
    rewrite E, pow2_sqrt by apply inf_nonnegative, (ratios_nonnegative _ _ P). apply attains; [lra|easy|]. intros e T.
    destruct (inf_approached _ e (ratios_nonnegative (in_cone J L) (fun v => N v ^ 2) P)) as (r & (v & V) & ?); [|easy|].
    - eexists. exists (ones p ↾ J). split; [|split; [now apply some_vector|easy]].
      pose proof (on_its_set J (ones p)). pose proof (norm1_nonnegative (ones p ↾ J ↾ J)). unfold in_cone in *. nra.
    - exists r. split; [exists v; now rewrite <- E|easy].
  Qed.
  Definition extremal_compatibility J L := attaining J L (fun v => ‖v ↾ J‖₁) (size J)
    (inf (ratios (in_cone J L) (fun v => size J * fit X v) (fun v => ‖v ↾ J‖₁ ^ 2))).
  Definition extremal_restricted_eigenvalue J L :=
    attaining J L (fun v => ‖v ↾ J‖₂) 1 (inf (ratios (in_cone J L) (fit X) (fun v => ‖v ↾ J‖₂ ^ 2))).
  Definition extremal_full_restricted_eigenvalue J L :=
    attaining J L norm2 1 (inf (ratios (in_cone J L) (fit X) (fun v => ‖v‖₂ ^ 2))).
  Let once v := eq_sym (Rmult_1_l (fit X v)).
  Definition law_attained_compatibility J L Z := root_attained J L _ _ _ Z (l1_part J) (size_nonnegative J) (fun _ => eq_refl).
  Definition law_attained_restricted_eigenvalue J L Z := root_attained J L _ _ _ Z (l2_part J) Rle_0_1 once.
  Definition law_attained_full_restricted_eigenvalue J L Z := root_attained J L _ _ _ Z (l2_whole J) Rle_0_1 once.

  Definition is_extreme (extreme : (R -> Prop) -> R) :=
    forall (E : R -> Prop) e, (forall x, E x -> 0 <= x) -> bound E -> (exists x, E x) -> 0 < e -> exists x, E x /\ extreme E - e < x < extreme E + e.
  Lemma inf_is_extreme : is_extreme inf.
  Proof. intros E e H _. now apply inf_approached. Qed.
  Lemma sup_is_extreme : is_extreme sup.
  Proof.
    intros E e _ B Z P. destruct (sup_approached E e B Z P) as (x & H & ?). exists x. pose proof (sup_above E x B H). split; [easy|lra].
  Qed.
  Definition eigenvector extreme J := attaining J 0 norm2 1 (extreme (rayleigh X (fun v => v ↾ J))).
  Lemma eigenvector_attains {extreme} J : is_extreme extreme -> size J >= 1 ->
    ‖eigenvector extreme J ↾ J‖₂ = 1 /\ extreme (rayleigh X (fun v => v ↾ J)) = fit X (eigenvector extreme J ↾ J).
  Proof.
    intros E Q. destruct (attains J 0 norm2 1 (extreme (rayleigh X (fun v => v ↾ J))) (Rle_refl 0) (l2_whole J)) as (C & U & M).
    - intros e P. destruct (E _ e (rayleigh_nonnegative X (fun v => v ↾ J)) (rayleigh_bounded X _)) as (r & (v & _ & V) & ?); [|easy|].
      + eexists. exists (ones p). split; [easy|]. split; [apply (some_vector J _ (l2_whole J) Q)|easy].
      + exists r. split; [|easy]. exists (v ↾ J). rewrite Rmult_1_l. split; [apply on_its_set|easy].
    - fold (eigenvector extreme J) in *. revert C U M. generalize (eigenvector extreme J). intros w C U ->.
      assert (forall i, (i < p)%nat -> (w ↾ J) i = w i) as W.
      { intros i I%(norm1_entry (w ↾ complement J)). unfold in_cone in C. unfold masked at 1, complement at 1 in I.
        unfold masked. destruct (J i); [easy|]. simpl in I. by_signs. }
      rewrite Rmult_1_l, <- U. unfold fit, norm2. split; [|do 2 f_equal]; f_equal; apply total_eq; intros i I; [now rewrite W|].
      f_equal; apply total_eq; intros; now rewrite W.
  Qed.
  Lemma block_attained {extreme} (E : is_extreme extreme) J :
    let m := unless_empty J (extreme (rayleigh X (fun v => v ↾ J))) in let w := eigenvector extreme J ↾ J in
    size J < 1 /\ m = 1 \/ size J >= 1 /\ ‖w‖₂ = 1 /\ m = fit X w.
  Proof. apply (empty_or_not J _ (fun x => _ /\ x = _)), eigenvector_attains, E. Qed.
  Lemma whole_attained {extreme} (E : is_extreme extreme) : (1 <= p)%nat ->
    let w := eigenvector extreme (all_indices p) in ‖w‖₂ = 1 /\ extreme (rayleigh X (fun v => v)) = fit X w.
  Proof.
    intro P. apply (eigenvector_attains (all_indices p) E). change (total p (fun _ => 1) >= 1).
    rewrite total_constant. apply length_at_least_one in P. lra.
  Qed.
  Definition extremal_least_eigenvalue := eigenvector inf (all_indices p).
  Definition extremal_largest_eigenvalue := eigenvector sup (all_indices p).
  Definition extremal_least_block_eigenvalue := eigenvector inf.
  Definition extremal_largest_block_eigenvalue := eigenvector sup.
End Attained.
