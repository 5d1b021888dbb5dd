(** Sums, norms and inner products. *)
From Coq Require Import Reals Lra Lia FunctionalExtensionality.
From L1 Require Import Definitions Scalars.
Open Scope R_scope.

Ltac by_entries i := apply functional_extensionality; intro i; unfold masked.

Lemma total_le n f g : (forall i, (i < n)%nat -> f i <= g i) -> total n f <= total n g.
Proof. induction n; simpl; intro H; [lra|]. apply Rplus_le_compat; auto. Qed.
Lemma total_eq n f g : (forall i, (i < n)%nat -> f i = g i) -> total n f = total n g.
Proof. induction n; simpl; intro H; [easy|]. f_equal; auto. Qed.
Lemma total_plus n f g : total n f + total n g = total n (fun i => f i + g i).
Proof. induction n; simpl; lra. Qed.
Lemma total_times n c f : c * total n f = total n (fun i => c * f i).
Proof. induction n; simpl; lra. Qed.
Lemma total_constant n c : total n (fun _ => c) = INR n * c.
Proof. induction n; [simpl|rewrite S_INR; simpl]; lra. Qed.
Lemma total_zero n f : (forall i, (i < n)%nat -> f i = 0) -> total n f = 0.
Proof. intros ->%total_eq. rewrite total_constant. ring. Qed.
Lemma total_nonnegative n f : (forall i, 0 <= f i) -> 0 <= total n f.
Proof. intro H. induction n; simpl; [|specialize (H n)]; lra. Qed.
Lemma total_entry n f j : (forall i, 0 <= f i) -> (j < n)%nat -> f j <= total n f.
Proof. intros H J. induction J; simpl; [pose proof (total_nonnegative j f H)|specialize (H m)]; simpl in *; lra. Qed.
Lemma total_only n f j : (j < n)%nat -> (forall i, i <> j -> f i = 0) -> total n f = f j.
Proof. intros J H. induction J; simpl; [rewrite total_zero by (intros; apply H; lia)|rewrite (H m) by lia]; lra. Qed.
Lemma total_swap n p (f : nat -> nat -> R) :
  total n (fun i => total p (f i)) = total p (fun j => total n (fun i => f i j)).
Proof. induction n; simpl; [now rewrite total_zero|now rewrite IHn, total_plus]. Qed.
Lemma largest_nonnegative n f : 0 <= largest n f.
Proof. induction n; simpl; [lra|]. eapply Rle_trans; [eassumption|apply Rmax_l]. Qed.
Lemma largest_entry n f j : (j < n)%nat -> f j <= largest n f.
Proof. induction 1; [apply Rmax_r|]. eapply Rle_trans; [eassumption|apply Rmax_l]. Qed.
Lemma largest_le n f c : 0 <= c -> (forall i, (i < n)%nat -> f i <= c) -> largest n f <= c.
Proof. induction n; simpl; intros; [easy|apply Rmax_lub; auto]. Qed.
Lemma largest_attained n f : largest n f = 0 \/ exists j, (j < n)%nat /\ largest n f = f j.
Proof. induction n; simpl; [auto|]. apply Rmax_case; [destruct IHn as [|(j & ? & ?)]; [now left|right; exists j]|right; exists n]; auto. Qed.

Section Norms.
  Context {n : nat}.
  Implicit Types (u v w : vector n) (J : indices n).
  Lemma norm1_nonnegative v : 0 <= ‖v‖₁. Proof. apply total_nonnegative; intro; apply Rabs_pos. Qed.
  Lemma norm2_nonnegative v : 0 <= ‖v‖₂. Proof. apply sqrt_pos. Qed.
  Lemma norm_inf_nonnegative v : 0 <= ‖v‖∞. Proof. apply largest_nonnegative. Qed.
  Lemma inner_nonnegative v : 0 <= ⟨v, v⟩. Proof. apply total_nonnegative; intro; nra. Qed.
  Lemma norm2_squared v : ‖v‖₂ ^ 2 = ⟨v, v⟩. Proof. apply pow2_sqrt, inner_nonnegative. Qed.
  Lemma norm_inf_entry v {j} : (j < n)%nat -> Rabs (v j) <= ‖v‖∞.
  Proof. apply (largest_entry n (fun i => Rabs (v i))). Qed.
  Lemma norm1_entry v {j} : (j < n)%nat -> Rabs (v j) <= ‖v‖₁.
  Proof. apply (total_entry n (fun i => Rabs (v i))). intro; apply Rabs_pos. Qed.
  Lemma size_nonnegative J : 0 <= size J.
  Proof. apply total_nonnegative. intro i. unfold unit_vector. destruct (J i); lra. Qed.
  Lemma size_at_most J : size J <= INR n.
  Proof. rewrite <- (Rmult_1_r (INR n)), <- total_constant. apply total_le. intros i _. unfold unit_vector. destruct (J i); lra. Qed.
  Lemma size_whole J : is_integer (size J).
  Proof.
    unfold size. generalize n at 1. intro m. induction m as [|m [k E]]; simpl; [now exists 0%Z|]. rewrite E.
    unfold unit_vector. destruct (J m); rewrite <- plus_IZR; now eexists.
  Qed.
  Lemma size_complement J : size (complement J) = INR n - size J.
  Proof.
    enough (size (complement J) + size J = INR n * 1) by lra. unfold size. rewrite total_plus, <- total_constant.
    apply total_eq. intros i _. unfold unit_vector, complement. destruct (J i); simpl; lra.
  Qed.

  Lemma inner_symmetric u v : ⟨u, v⟩ = ⟨v, u⟩. Proof. apply total_eq; intros; ring. Qed.
  Lemma inner_plus u v w : ⟨u, v ⊕ w⟩ = ⟨u, v⟩ + ⟨u, w⟩.
  Proof. unfold inner, plus. rewrite total_plus. apply total_eq; intros; ring. Qed.
  Lemma inner_scaled c u v : ⟨u, c · v⟩ = c * ⟨u, v⟩.
  Proof. unfold inner, scaled. rewrite total_times. apply total_eq; intros; ring. Qed.
  Lemma inner_masked J u v : ⟨u ↾ J, v⟩ = ⟨u, v ↾ J⟩.
  Proof. apply total_eq; intros i _. unfold masked. destruct (J i); ring. Qed.
  Lemma square_along t u v w : (forall i, w i = u i + t * v i) -> ⟨w, w⟩ = ⟨u, u⟩ + 2 * t * ⟨u, v⟩ + t ^ 2 * ⟨v, v⟩.
  Proof. intro H. unfold inner. rewrite !total_times, !total_plus. apply total_eq; intros. rewrite H. ring. Qed.

  Lemma norm1_scaled c v : ‖c · v‖₁ = Rabs c * ‖v‖₁.
  Proof. unfold norm1. rewrite total_times. apply total_eq; intros; apply Rabs_mult. Qed.
  Lemma norm2_scaled c v : ‖c · v‖₂ = Rabs c * ‖v‖₂.
  Proof.
    unfold norm2. rewrite inner_scaled, inner_symmetric, inner_scaled, <- Rmult_assoc, sqrt_mult_alt by nra.
    f_equal. apply sqrt_Rsqr_abs.
  Qed.
  Lemma norm_inf_scaled c v : ‖c · v‖∞ = Rabs c * ‖v‖∞.
  Proof.
    unfold norm_inf, scaled. generalize n at 1 2. intro m. induction m; simpl; [ring|].
    rewrite IHm, Rabs_mult. apply RmaxRmult, Rabs_pos.
  Qed.

  Lemma law_holder u v : ⟨u, v⟩ <= ‖u‖∞ * ‖v‖₁ /\ - ⟨u, v⟩ <= ‖u‖∞ * ‖v‖₁.
  Proof.
    replace (- ⟨u, v⟩) with (-1 * ⟨u, v⟩) by ring. unfold inner, norm1. rewrite !total_times.
    split; apply total_le; intros i H%(norm_inf_entry u); by_signs; nra.
  Qed.
  Lemma cauchy_schwarz_squared u v : ⟨u, v⟩ ^ 2 <= ⟨u, u⟩ * ⟨v, v⟩.
  Proof.
    assert (forall t, 0 <= ⟨u, u⟩ + 2 * t * ⟨u, v⟩ + t ^ 2 * ⟨v, v⟩) as H.
    { intro t. rewrite <- (square_along t u v (u ⊕ t · v)) by easy. apply inner_nonnegative. }
    destruct (inner_nonnegative v) as [V|V].
    - specialize (H (- ⟨u, v⟩ / ⟨v, v⟩)). apply (Rmult_le_compat_r ⟨v, v⟩) in H; [|lra]. field_simplify in H; lra.
    - rewrite <- V in *. destruct (Req_dec ⟨u, v⟩ 0) as [->|N]; [lra|].
      specialize (H (- (⟨u, u⟩ + 1) / (2 * ⟨u, v⟩))). replace (_ + _ + _) with (-1) in H by now field. lra.
  Qed.
  Lemma law_cauchy_schwarz u v : ⟨u, v⟩ <= ‖u‖₂ * ‖v‖₂ /\ - ⟨u, v⟩ <= ‖u‖₂ * ‖v‖₂.
  Proof.
    destruct (squares_compare ⟨u, v⟩ (‖u‖₂ * ‖v‖₂)); [apply Rmult_le_pos; apply sqrt_pos| |lra].
    rewrite Rpow_mult_distr, !norm2_squared. apply cauchy_schwarz_squared.
  Qed.
  Lemma law_triangle_1 u v : ‖u ⊕ v‖₁ <= ‖u‖₁ + ‖v‖₁.
  Proof. unfold norm1. rewrite total_plus. apply total_le; intros; apply Rabs_triang. Qed.
  Lemma law_triangle_2 u v : ‖u ⊕ v‖₂ <= ‖u‖₂ + ‖v‖₂.
  Proof.
    pose proof (norm2_nonnegative u). pose proof (norm2_nonnegative v). apply squares_compare; [lra|].
    rewrite norm2_squared, (square_along 1 u v), <- !norm2_squared by (intro; unfold plus; ring).
    pose proof (law_cauchy_schwarz u v). lra.
  Qed.
  Lemma law_triangle_inf u v : ‖u ⊕ v‖∞ <= ‖u‖∞ + ‖v‖∞.
  Proof.
    apply largest_le; [apply Rplus_le_le_0_compat; apply norm_inf_nonnegative|]. intros i H.
    eapply Rle_trans; [apply Rabs_triang|]. apply Rplus_le_compat; now apply norm_inf_entry.
  Qed.
  Lemma law_split v J : ‖v‖₁ = ‖v ↾ J‖₁ + ‖v ↾ complement J‖₁ /\ ‖v‖∞ = Rmax ‖v ↾ J‖∞ ‖v ↾ complement J‖∞.
  Proof.
    split.
    - unfold norm1. rewrite total_plus. apply total_eq. intros i _. unfold masked, complement. destruct (J i); simpl; by_signs.
    - assert (forall J, ‖v ↾ J‖∞ <= ‖v‖∞) as A.
      { intro K. apply largest_le; [apply norm_inf_nonnegative|]. intros i H%(norm_inf_entry v). unfold masked. destruct (K i); by_signs. }
      apply Rle_antisym; [|now apply Rmax_lub]. apply largest_le; [apply Rmax_case; apply norm_inf_nonnegative|].
      intros i H. apply Rmax_Rle. destruct (J i) eqn:E; [left|right]; refine (Rle_trans _ _ _ _ (norm_inf_entry _ H));
      unfold masked, complement; rewrite E; apply Rle_refl.
  Qed.
  Lemma norms_compare v J : (forall i, J i = false -> v i = 0) ->
    ‖v‖∞ <= ‖v‖₂ /\ ‖v‖₂ <= ‖v‖₁ /\ ‖v‖₁ ^ 2 <= size J * ‖v‖₂ ^ 2 /\ ‖v‖₂ ^ 2 <= size J * ‖v‖∞ ^ 2.
  Proof.
    intro Z. repeat split.
    - apply largest_le; [apply sqrt_pos|]. intros i H. rewrite <- sqrt_Rsqr_abs. apply sqrt_le_1_alt.
      apply (total_entry n (fun i => v i * v i)); [intro; nra|easy].
    - apply squares_compare; [apply norm1_nonnegative|]. rewrite norm2_squared. simpl. rewrite Rmult_1_r.
      unfold norm1 at 2. rewrite total_times. apply total_le. intros i H%(norm1_entry v). by_signs; nra.
    - rewrite norm2_squared. eapply Rle_trans; [|eapply Rle_trans; [apply (cauchy_schwarz_squared (unit_vector J) (fun i => Rabs (v i)))|]];
      right; f_equal; apply total_eq; intros i _; unfold unit_vector; specialize (Z i); destruct (J i); rewrite ?Z by easy; by_signs.
    - rewrite norm2_squared, Rmult_comm. unfold size. rewrite total_times. apply total_le. intros i H%(norm_inf_entry v).
      unfold unit_vector. specialize (Z i). destruct (J i); [by_signs; nra|rewrite Z by easy; lra].
  Qed.
  Lemma law_norm_comparison v J : ‖v ↾ J‖∞ <= ‖v ↾ J‖₂ /\ ‖v ↾ J‖₂ <= ‖v ↾ J‖₁ /\
    ‖v ↾ J‖₁ ^ 2 <= size J * ‖v ↾ J‖₂ ^ 2 /\ ‖v ↾ J‖₂ ^ 2 <= size J * ‖v ↾ J‖∞ ^ 2.
  Proof. apply norms_compare. unfold masked. now intros i ->. Qed.
  Lemma law_full_norm_comparison v :
    ‖v‖∞ <= ‖v‖₂ /\ ‖v‖₂ <= ‖v‖₁ /\ ‖v‖₁ ^ 2 <= INR n * ‖v‖₂ ^ 2 /\ ‖v‖₂ ^ 2 <= INR n * ‖v‖∞ ^ 2.
  Proof. rewrite <- (Rmult_1_r (INR n)), <- total_constant. now apply (norms_compare v (all_indices n)). Qed.

  Lemma total_unit j (f : nat -> R -> R) : (j < n)%nat -> (forall i, f i 0 = 0) ->
    total n (fun i => f i (unit_vector (only n j) i)) = f j 1.
  Proof.
    intros H Z. unfold unit_vector, only. rewrite (total_only n _ j H); [now rewrite Nat.eqb_refl|].
    now intros i ->%Nat.eqb_neq.
  Qed.
  Lemma size_coordinate {J} : is_coordinate J -> size J = 1.
  Proof. intros (j & H & ->). now apply (total_unit j (fun _ x => x)). Qed.
  Lemma law_unit_norm {J} : is_coordinate J -> ‖unit_vector J‖₁ = 1 /\ ‖unit_vector J‖₂ = 1 /\ ‖unit_vector J‖∞ = 1.
  Proof.
    intros (j & H & ->). set (e := unit_vector _).
    assert (‖e‖₁ = Rabs 1) as A by apply (total_unit j (fun _ => Rabs) H (fun _ => Rabs_R0)).
    pose proof (norm_inf_entry e H) as B. unfold e at 1, unit_vector, only in B. rewrite Nat.eqb_refl in B.
    rewrite Rabs_R1 in *. destruct (law_full_norm_comparison e) as (? & ? & _). lra.
  Qed.
End Norms.

Section Matrices.
  Context {n p : nat} (X : matrix n p).
  Lemma inner_image u v : ⟨X @ u, v⟩ = ⟨u, X ^T@ v⟩.
  Proof.
    unfold inner, image, adjoint. transitivity (total n (fun i => total p (fun j => v i * (X i j * u j)))).
    - apply total_eq; intros. rewrite <- total_times. ring.
    - rewrite total_swap. apply total_eq; intros. rewrite total_times. apply total_eq; intros; ring.
  Qed.
  Lemma inner_adjoint u v : ⟨X ^T@ u, v⟩ = ⟨u, X @ v⟩.
  Proof. now rewrite inner_symmetric, <- inner_image, inner_symmetric. Qed.
  Lemma image_scaled c v : X @ (c · v) = c · X @ v.
  Proof. by_entries i. apply (@inner_scaled p c (X i) v). Qed.
  Lemma image_unit j : (j < p)%nat -> ‖X @ unit_vector (only p j)‖₂ = ‖column X j‖₂.
  Proof.
    intro H. unfold norm2. f_equal. apply total_eq. intros i _. unfold image.
    rewrite (total_unit j (fun k x => X i k * x) H) by (intro; ring). unfold column. ring.
  Qed.
  Lemma law_column_norm_normalised {J} : normalised X -> is_coordinate J -> ‖X @ unit_vector J‖₂ ^ 2 = INR n.
  Proof. intros N (j & H & ->). rewrite image_unit; auto. Qed.
  Lemma law_column_norm_bounded {J} : bounded_columns X -> is_coordinate J -> ‖X @ unit_vector J‖₂ ^ 2 <= INR n.
  Proof. intros N (j & H & ->). rewrite image_unit; auto. Qed.
  Lemma normalised_bounded : normalised X -> bounded_columns X.
  Proof. intros N j H. right; auto. Qed.
End Matrices.
