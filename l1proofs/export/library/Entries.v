(** Single entries, the least and the largest of them, and sets that are made from other sets or by a threshold. *)
From Coq Require Import Reals Lra Lia.
From L1 Require Import Definitions Scalars Vectors Sparsity.
Open Scope R_scope.

Lemma least_below n f j : (j < n)%nat -> least n f <= f j.
Proof. induction 1; [apply Rmin_r|]. eapply Rle_trans; [apply Rmin_l|eassumption]. Qed.
Lemma least_attained n f : (1 <= n)%nat -> exists j, (j < n)%nat /\ least n f = f j.
Proof.
  induction 1 as [|m _ (j & ? & ?)]; [exists O; simpl; split; [lia|now apply Rmin_case]|].
  simpl. apply Rmin_case; [exists j|exists m]; split; auto.
Qed.
Fixpoint first_largest k (f : nat -> R) :=
  match k with O => O | S j => if Rlt_dec (f (first_largest j f)) (f j) then j else first_largest j f end.
Lemma first_largest_ok k f : (first_largest k f <= pred k)%nat /\ forall j, (j < k)%nat -> f j <= f (first_largest k f).
Proof.
  induction k as [|k [A B]]; [easy|]. simpl. destruct (Rlt_dec _ _); (split; [lia|]); intros j J;
  (destruct (Nat.eq_dec j k) as [->|]; [|specialize (B j ltac:(lia))]); lra.
Qed.

Section Entries.
  Context {n : nat}.
  Implicit Types (u v : vector n) (J K : indices n).
  Lemma entry_at {j} v : (j < n)%nat -> ⟨unit_vector (only n j), v⟩ = v j.
  Proof. intro H. unfold inner. rewrite (total_unit j (fun i x => x * v i) H) by (intro; ring). ring. Qed.
  Local Ltac at_index j H := intros (j & H & ->); rewrite !(entry_at _ H).
  Lemma law_entry_ones {J} : is_coordinate J -> ⟨unit_vector J, ones n⟩ = 1.
  Proof. now at_index j H. Qed.
  Lemma law_entry_product u v {J} : is_coordinate J -> ⟨unit_vector J, entrywise u v⟩ = ⟨unit_vector J, u⟩ * ⟨unit_vector J, v⟩.
  Proof. now at_index j H. Qed.
  Lemma law_entry_sign v {J} : is_coordinate J -> ⟨unit_vector J, signs v⟩ = sign ⟨unit_vector J, v⟩.
  Proof. now at_index j H. Qed.
  Lemma law_entry_masked v K {J} : is_coordinate J -> let at_j := inner (unit_vector J) in
    (at_j (ones n ↾ K) <> 0 -> at_j (ones n ↾ K) = 1 /\ at_j (v ↾ K) = at_j v) /\ (at_j (ones n ↾ K) = 0 -> at_j (v ↾ K) = 0).
  Proof. cbv zeta. at_index j H. unfold masked, ones. destruct (K j); lra. Qed.
  Lemma law_entry_range v {J} : is_coordinate J ->
    Rabs ⟨unit_vector J, v⟩ <= ‖v‖∞ /\ (⟨unit_vector J, v⟩ <> 0 -> smallest_entry v <= Rabs ⟨unit_vector J, v⟩).
  Proof. at_index j H. split; [now apply norm_inf_entry|now apply smallest_entry_le]. Qed.
  Lemma law_entry_of_support v {J} : is_coordinate J -> ⟨unit_vector J, ones n ↾ support v⟩ = Rabs (sign ⟨unit_vector J, v⟩).
  Proof. at_index j H. unfold masked, support, ones. by_signs. Qed.
  Lemma law_one_entry v {J} : is_coordinate J -> let a := Rabs ⟨unit_vector J, v⟩ in ‖v ↾ J‖₁ = a /\ ‖v ↾ J‖₂ = a /\ ‖v ↾ J‖∞ = a.
  Proof.
    intro C. destruct (law_unit_norm C) as (A & B & D). cbv zeta. revert C A B D. at_index j H. intros.
    replace (v ↾ only n j) with (v j · unit_vector (only n j)); [rewrite norm1_scaled, norm2_scaled, norm_inf_scaled, A, B, D; lra|].
    by_entries i. unfold scaled, unit_vector, only. destruct (Nat.eqb_spec i j) as [->|]; ring.
  Qed.

  Lemma law_size J : size J = ⟨ones n, ones n ↾ J⟩.
  Proof. apply total_eq. intros i _. unfold unit_vector, ones, masked. destruct (J i); ring. Qed.
  Lemma some_index J : size J > 0 -> exists j, (j < n)%nat /\ J j = true.
  Proof.
    unfold size. generalize n at 1 3. intro k. induction k as [|k IH]; simpl; [lra|]. unfold unit_vector at 2.
    destruct (J k) eqn:E; [eauto|]. rewrite Rplus_0_r. intros (j & ? & ?)%IH. eauto.
  Qed.
  Lemma law_threshold v t J : let K := J ∩ above v t in t * size K <= ‖v ↾ K‖₁ /\ (size K > 0 -> t < ‖v ↾ K‖∞) /\
    (t >= 0 -> t ^ 2 * size K <= ‖v ↾ K‖₂ ^ 2) /\ (t >= 0 -> ‖v ↾ (J ∖ above v t)‖∞ <= t).
  Proof.
    intro K. assert (forall i, K i = true -> t < Rabs (v i)) as A.
    { intros i [_ E]%andb_prop. unfold above in E. now destruct (Rlt_dec _ _). }
    split; [|split; [|split]].
    - unfold size. rewrite total_times. apply total_le. intros i _. specialize (A i). unfold unit_vector, masked.
      destruct (K i); [specialize (A eq_refl)|rewrite Rabs_R0]; lra.
    - intros (j & H%(norm_inf_entry (v ↾ K)) & E)%some_index. unfold masked at 1 in H. rewrite E in H. apply A in E. lra.
    - intro. unfold size. rewrite norm2_squared, total_times. apply total_le. intros i _. specialize (A i). unfold unit_vector, masked.
      destruct (K i); [specialize (A eq_refl); by_signs; nra|lra].
    - intro. apply largest_le; [lra|]. intros i _. unfold masked, difference, intersection, complement, above.
      destruct (J i), (Rlt_dec _ _); simpl; rewrite ?Rabs_R0; lra.
  Qed.
  Lemma law_threshold_support v J : size (J ∩ support v) > 0 -> ‖v ↾ (J ∩ support v)‖∞ > 0.
  Proof.
    intros (j & H%(norm_inf_entry (v ↾ (J ∩ support v))) & E)%some_index. unfold masked at 1 in H. rewrite E in H.
    apply andb_prop in E as [_ E]. unfold support in E. destruct (Req_EM_T _ _) as [|N%Rabs_pos_lt]; [easy|lra].
  Qed.

  Context (P : (1 <= n)%nat).
  Lemma minimum_above v c : (forall j, (j < n)%nat -> c <= v j) -> c <= minimum_entry v.
  Proof. unfold minimum_entry. destruct (least_attained n v P) as (j & ? & ->). auto. Qed.
  Lemma law_minimum_entry v c J : Rabs (minimum_entry v) <= ‖v‖∞ /\ (c >= 0 -> minimum_entry (c · v) = c * minimum_entry v) /\
    (minimum_entry v >= 0 -> minimum_entry (v ↾ J) >= 0 /\ ⟨ones n, v⟩ = ‖v‖₁).
  Proof.
    destruct (least_attained n v P) as (j & H & E). pose proof (least_below n v) as B. fold (minimum_entry v) in *.
    split; [rewrite E; now apply norm_inf_entry|]. split; intro C.
    - apply Rle_antisym; [rewrite E; apply (least_below n (c · v) j H)|]. apply minimum_above. intros i ?%B. unfold scaled. nra.
    - split; [apply Rle_ge, minimum_above|apply total_eq]; intros i ?%B; unfold masked, ones; [destruct (J i); lra|by_signs].
  Qed.
  Lemma law_negative_part v : ⟨ones n, v⟩ - ‖v‖₁ <= 2 * minimum_entry v.
  Proof.
    unfold minimum_entry. destruct (least_attained n v P) as (j & H & ->).
    assert (E : ‖v‖₁ = ⟨ones n, v⟩ + total n (fun i => Rabs (v i) - v i)).
    { unfold inner, ones. rewrite total_plus. apply total_eq; intros; ring. }
    apply (total_entry n (fun i => Rabs (v i) - v i)) in H; [rewrite E; revert H|intro]; clear E; cbv beta;
    [pose proof (Rle_abs (- v j)) as A; rewrite Rabs_Ropp in A|pose proof (Rle_abs (v i))]; lra.
  Qed.
  Lemma law_entrywise_order_index v {J} : is_coordinate J -> minimum_entry v <= ⟨unit_vector J, v⟩.
  Proof. at_index j H. now apply least_below. Qed.
  Lemma law_entrywise_order v u : minimum_entry u + minimum_entry v <= minimum_entry (u ⊕ v) /\
    (minimum_entry v >= 0 -> minimum_entry u * ‖v‖₁ <= ⟨u, v⟩).
  Proof.
    split; [apply minimum_above|intro; unfold norm1; rewrite total_times; apply total_le]; intros i I;
    pose proof (least_below n u i I); pose proof (least_below n v i I); unfold minimum_entry, plus in *; [lra|rewrite Rabs_pos_eq; nra].
  Qed.

  Definition peak v := let j := first_largest n (fun i => Rabs (v i)) in (if Rcase_abs (v j) then -1 else 1) · unit_vector (only n j).
  Lemma peak_is v : exists j c, (j < n)%nat /\ Rabs c = 1 /\ c * v j = ‖v‖∞ /\ peak v = c · unit_vector (only n j).
  Proof.
    unfold peak. destruct (first_largest_ok n (fun i => Rabs (v i))) as [A B]. set (j := first_largest _ _) in *.
    assert (j < n)%nat as H by lia. exists j, (if Rcase_abs (v j) then -1 else 1).
    rewrite (Rle_antisym ‖v‖∞ _ (largest_le _ _ _ (Rabs_pos _) B) (norm_inf_entry v H)). clear B.
    repeat split; [easy|destruct (Rcase_abs (v j)); by_signs|by_signs].
  Qed.
  Lemma law_peak v : ⟨peak v, v⟩ = ‖v‖∞ /\ ‖peak v‖₁ = 1 /\ ‖peak v‖₂ = 1 /\ ‖peak v‖∞ = 1.
  Proof.
    destruct (peak_is v) as (j & c & H & C & E & ->). destruct (@law_unit_norm n (only n j)) as (A & B & D); [now exists j|].
    rewrite inner_symmetric, inner_scaled, inner_symmetric, (entry_at v H), norm1_scaled, norm2_scaled, norm_inf_scaled, A, B, D, C. lra.
  Qed.
End Entries.

Section Columns.
  Context {n p : nat} (X : matrix n p).
  Lemma law_longest_column {J} : is_coordinate J -> ‖X @ unit_vector J‖₂ <= ‖column_norms X‖∞.
  Proof. intros (j & H & ->). rewrite image_unit by easy. exact (Rle_trans _ _ _ (Rle_abs _) (norm_inf_entry (column_norms X) H)). Qed.
  Context (P : (1 <= p)%nat) (v : vector p).
  Lemma peak_column : exists J, is_coordinate J /\ ‖X @ peak v‖₂ = ‖X @ unit_vector J‖₂.
  Proof.
    destruct (peak_is P v) as (j & c & H & C & _ & ->). exists (only p j). split; [now exists j|].
    rewrite image_scaled, norm2_scaled, C. ring.
  Qed.
  Lemma law_peak_column_normalised : normalised X -> ‖X @ peak v‖₂ ^ 2 = INR n.
  Proof. destruct peak_column as (J & ? & ->). intro. now apply law_column_norm_normalised. Qed.
  Lemma law_peak_column_bounded : bounded_columns X -> ‖X @ peak v‖₂ ^ 2 <= INR n.
  Proof. destruct peak_column as (J & ? & ->). intro. now apply law_column_norm_bounded. Qed.
  Lemma law_longest_column_peak : ‖X @ peak v‖₂ <= ‖column_norms X‖∞.
  Proof. destruct peak_column as (J & ? & ->). now apply law_longest_column. Qed.
End Columns.
