(** Supports and signs. *)
From Coq Require Import Reals Lra Lia.
From L1 Require Import Definitions Scalars Vectors.
Open Scope R_scope.

Local Ltac entries := unfold count, size, norm1, inner; rewrite ?total_plus;
  (apply total_eq || apply total_zero || apply total_le); intros i Hi;
  unfold unit_vector, masked, complement, support, signs, plus, scaled.

Section Sparsity.
  Context {n : nat}.
  Implicit Types (u v : vector n) (J : indices n).
  Lemma outside_support v i : support v i = false -> v i = 0.
  Proof. unfold support. now destruct (Req_EM_T _ _). Qed.
  Lemma outside_coordinate J i : J i = false -> unit_vector J i = 0.
  Proof. unfold unit_vector. now intros ->. Qed.
  Lemma count_nonnegative v : 0 <= count v. Proof. apply size_nonnegative. Qed.
  Lemma count_whole v : is_integer (count v). Proof. apply size_whole. Qed.
  Lemma smallest_entry_nonnegative v : 0 <= smallest_entry v.
  Proof. apply inverse_nonnegative, largest_nonnegative. Qed.
  Lemma smallest_entry_le v {i} : (i < n)%nat -> v i <> 0 -> 0 < smallest_entry v <= Rabs (v i).
  Proof.
    intros H%(largest_entry n (fun i => / Rabs (v i))) P%Rabs_pos_lt%Rinv_0_lt_compat. split; [apply Rinv_0_lt_compat; lra|].
    rewrite <- (Rinv_inv (Rabs _)). now apply Rinv_le_contravar.
  Qed.

  Lemma law_sign_vector v : ‖signs v‖∞ <= 1 /\ ‖signs v‖₁ = count v /\ ‖signs v‖₂ ^ 2 = count v /\ ⟨signs v, v⟩ = ‖v‖₁.
  Proof.
    rewrite norm2_squared. split; [apply largest_le; [lra|]; intros; unfold signs; by_signs|].
    repeat split; entries; by_signs.
  Qed.
  Lemma law_support v :
    size (support v) = count v /\ ‖v ↾ complement (support v)‖₁ = 0 /\ ‖signs v ↾ complement (support v)‖₁ = 0.
  Proof. repeat split; entries; destruct (Req_EM_T _ _); simpl; by_signs. Qed.
  Lemma law_count v J : count v = count (v ↾ J) + count (v ↾ complement J) /\ count (v ↾ J) <= size J /\
    (‖v ↾ J‖₁ = 0 -> count (v ↾ J) = 0) /\ (count (v ↾ J) = 0 -> ‖v ↾ J‖₁ = 0).
  Proof.
    split; [|split]; [entries; destruct (J i); simpl; by_signs..|]. generalize (v ↾ J). intro u. split; intro Z.
    - entries. apply (norm1_entry u) in Hi. by_signs.
    - destruct (norms_compare u _ (outside_support u)) as (_ & _ & H & _). unfold count in Z. rewrite Z in H. nra.
  Qed.
  Lemma law_least_entry v J : ‖v ↾ J‖∞ > 0 -> smallest_entry v > 0 /\ smallest_entry v <= ‖v ↾ J‖∞.
  Proof.
    unfold norm_inf. destruct (largest_attained n (fun i => Rabs ((v ↾ J) i))) as [->|(j & H & ->)]; [lra|].
    unfold masked. destruct (J j); [|by_signs]. intro. apply (smallest_entry_le v H). by_signs.
  Qed.
  Lemma law_sign_change u v : ‖(u ⊖ v) ↾ support v‖∞ < smallest_entry v -> ‖(signs u ⊖ signs v) ↾ support v‖₁ = 0.
  Proof.
    intro H. entries. pose proof (Rle_lt_trans _ _ _ (norm_inf_entry _ Hi) H) as A. clear H.
    unfold masked, support, plus, scaled in A. destruct (Req_EM_T (v i) 0) as [|N]; [apply Rabs_R0|].
    pose proof (smallest_entry_le v Hi N). by_signs.
  Qed.
End Sparsity.
