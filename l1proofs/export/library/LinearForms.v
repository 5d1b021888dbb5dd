(** Vectors as polynomial combinations of numbered words. *)
From Coq Require Import Reals Lra List FunctionalExtensionality.
From L1 Require Import Definitions Polynomials Vectors.
Import ListNotations.
Open Scope R_scope.

Inductive form := L0 | Lx (word : Z) (coefficient : poly) (rest : form).
Definition summand w c l := match c with P0 => l | _ => Lx w c l end.
Fixpoint put w c l :=
  match l with
  | L0 => summand w c L0
  | Lx v d r => match (w ?= v)%Z with Lt => summand w c l | Eq => summand v (padd c d) r | Gt => Lx v d (put w c r) end
  end.
Fixpoint ladd l m := match l with L0 => m | Lx w c r => put w c (ladd r m) end.
Fixpoint lscale p l := match l with L0 => L0 | Lx w c r => put w (pmul p c) (lscale p r) end.
Fixpoint renamed l ws := match l, ws with Lx _ c r, w :: t => put w c (renamed r t) | _, _ => L0 end.
Fixpoint lsame l m :=
  match l, m with L0, L0 => true | Lx w c r, Lx v d s => ((w =? v)%Z && same c d && lsame r s)%bool | _, _ => false end.
Fixpoint all_defined g l := match l with L0 => true | Lx _ c r => (is_defined g c && all_defined g r)%bool end.
Fixpoint weighed l ps := match l, ps with Lx _ c r, p :: t => padd (pmul c p) (weighed r t) | _, _ => P0 end.

Definition additive (F : (nat -> R) -> R) := forall c u v, F (fun i => c * u i + v i) = c * F u + F v.
Definition linear (A : (nat -> R) -> nat -> R) := forall i, additive (fun v => A v i).
Lemma additive_zero F : additive F -> F (fun _ => 0) = 0.
Proof. intro H. specialize (H 1 (fun _ => 0) (fun _ => 0)). cbv beta in H. replace (1 * 0 + 0) with 0 in H; lra. Qed.
Lemma inner_additive {n} (u : vector n) : additive (inner u).
Proof. intros c v w. rewrite <- inner_scaled. apply (inner_plus u (c · v)). Qed.
Lemma image_linear {n p} (X : matrix n p) : linear (image X).
Proof. intro i. apply (@inner_additive p (X i)). Qed.
Lemma adjoint_linear {n p} (X : matrix n p) : linear (adjoint X).
Proof. intro j. apply (inner_additive (column X j)). Qed.
Lemma masked_linear {n} (J : indices n) : linear (fun v => masked v J).
Proof. intros i c u v. unfold masked. destruct (J i); ring. Qed.
Lemma entrywise_linear {n} (w : vector n) : linear (entrywise w).
Proof. intros i c u v. unfold entrywise. ring. Qed.
Lemma entrywise_linear_left {n} (w : vector n) : linear (fun v => entrywise v w).
Proof. intros i c u v. unfold entrywise. ring. Qed.

(** The mask of a set that is made of others, as the normal form writes it. *)
Section Masks.
  Context {n : nat} (v : vector n) (J : indices n).
  Local Ltac by_cases K := let i := fresh in intro i; unfold difference, masked, complement, intersection, union, plus, scaled; destruct (J i), (K i); simpl; ring.
  Lemma on_complement : forall i, (v ↾ complement J) i = (v ⊖ v ↾ J) i. Proof. by_cases J. Qed.
  Lemma on_intersection K : forall i, (v ↾ (J ∩ K)) i = (v ↾ J ↾ K) i. Proof. by_cases K. Qed.
  Lemma on_union K : forall i, (v ↾ (J ∪ K)) i = (v ↾ J ⊕ (v ⊖ v ↾ J) ↾ K) i. Proof. by_cases K. Qed.
  Lemma on_difference K : forall i, (v ↾ (J ∖ K)) i = (v ↾ J ⊖ v ↾ J ↾ K) i. Proof. by_cases K. Qed.
End Masks.

Section Forms.
  Context (env : Z -> R) (word : Z -> nat -> R).
  Fixpoint leval l i := match l with L0 => 0 | Lx w c r => eval env c * word w i + leval r i end.
  Fixpoint ldefined l := match l with L0 => True | Lx _ c r => defined env c /\ ldefined r end.
  Definition lval l (v : nat -> R) := ldefined l /\ forall i, v i = leval l i.

  Lemma lval_as {l u v} : lval l u -> (forall i, v i = u i) -> lval l v.
  Proof. intros [D E] H. split; [easy|congruence]. Qed.
  Lemma lval_own {l} : ldefined l -> lval l (leval l).
  Proof. easy. Qed.
  Lemma lval_entries {l v} : lval l v -> v = leval l.
  Proof. intros []. now apply functional_extensionality. Qed.
  Lemma summand_ok w {c x l v} : val env c x -> lval l v -> lval (summand w c l) (fun i => x * word w i + v i).
  Proof. intros [C ->] [D E]. destruct c; (split; [easy|]); intro i; rewrite E; simpl; ring. Qed.
  Lemma put_ok w {c x} l : val env c x -> forall v, lval l v -> lval (put w c l) (fun i => x * word w i + v i).
  Proof.
    intro V. induction l as [|u d r IH]; intros v L; [now apply summand_ok|]. cbn [put].
    destruct (Z.compare_spec w u); [subst|now apply summand_ok|]; destruct L as [[C D] E].
    - apply (lval_as (summand_ok u (val_add V (conj C eq_refl)) (lval_own D))). intro; rewrite E; simpl; ring.
    - destruct (IH _ (lval_own D)) as [? F]. split; [easy|]. intro; rewrite E; simpl; rewrite <- F; ring.
  Qed.
  Lemma lval_word w {v} : v = word w -> lval (Lx w (pconstant 1) L0) v.
  Proof. intros ->. split; [easy|]. intro. cbn [leval]. rewrite <- (proj2 (val_whole env 1)). ring. Qed.
  Lemma lval_plus n {l m u v} : lval l u -> lval m v -> lval (ladd l m) (@plus n u v).
  Proof.
    intros L V. rewrite (lval_entries L). destruct L as [D _]. unfold plus.
    induction l as [|w c r IH]; [apply (lval_as V); intro; simpl; ring|]. destruct D as [C D].
    apply (lval_as (put_ok w _ (conj C eq_refl) _ (IH D))). intro; simpl; ring.
  Qed.
  Lemma lval_scaled n {p x l v} : val env p x -> lval l v -> lval (lscale p l) (@scaled n x v).
  Proof.
    intros V L. rewrite (lval_entries L). destruct L as [D _]. unfold scaled.
    induction l as [|w c r IH]; [split; [easy|intro; simpl; ring]|]. destruct D as [C D].
    apply (lval_as (put_ok w _ (val_mul V (conj C eq_refl)) _ (IH D))). intro; simpl; ring.
  Qed.
  Lemma lval_is m {l v} : lval l v -> lsame l m = true -> lval m v.
  Proof.
    intros L H. replace m with l; [easy|]. clear L. revert m H. induction l; intros [|]; simpl; try easy.
    intro. conjuncts. f_equal; [now apply Z.eqb_eq|now apply same_eq|auto].
  Qed.
  Lemma lval_eq m {l v} : lval l v -> lsame l m = true -> v = leval m.
  Proof. eauto using lval_entries, lval_is. Qed.
  Lemma lval_eval {g} (G : ranged env g) l : all_defined g l = true -> lval l (leval l).
  Proof. intro H. apply lval_own. induction l; simpl in *; [easy|]. conjuncts. split; [now apply (val_eval G)|auto]. Qed.

  Fixpoint paired {A} (P : Z -> A -> Prop) l xs :=
    match l, xs with L0, _ => True | Lx w _ r, x :: t => P w x /\ paired P r t | _, _ => False end.
  Lemma lval_linear {A} (H : linear A) l ws {v} : lval l v -> paired (fun w u => A (word w) = word u) l ws -> lval (renamed l ws) (A v).
  Proof.
    intros L. rewrite (lval_entries L). destruct L as [D _]. revert ws. induction l as [|w c r IH]; intros ws.
    - split; [easy|]. intro i. exact (additive_zero _ (H i)).
    - destruct ws as [|u t], D as [C D]; [easy|]. intros [E P].
      apply (lval_as (put_ok u _ (conj C eq_refl) _ (IH D t P))). intro i. rewrite <- E. apply (H i).
  Qed.
  Lemma val_additive {F} (H : additive F) {l v} ps : lval l v -> paired (fun w p => val env p (F (word w))) l ps -> val env (weighed l ps) (F v).
  Proof.
    intros L. rewrite (lval_entries L). destruct L as [D _]. revert ps. induction l as [|w c r IH]; intros ps.
    - split; [easy|exact (additive_zero _ H)].
    - destruct ps as [|p t], D as [C D]; [easy|]. intros [E P].
      apply (val_as (val_add (val_mul (conj C eq_refl) E) (IH D t P))). apply H.
  Qed.
  (** For each pair of words, the atom that is their inner product. *)
  Lemma val_inner n l m atoms {u v} : lval l u -> lval m v ->
    paired (fun w row => paired (fun z a => @inner n (word w) (word z) = env a) m row) l atoms ->
    val env (weighed l (map (fun row => weighed m (map patom row)) atoms)) (@inner n u v).
  Proof.
    intros U V P. rewrite inner_symmetric. apply (val_additive (inner_additive _) _ U). clear U. revert atoms P.
    induction l as [|w c r IH]; intros [|row t]; try easy. intros [P Q]. split; [|now apply IH].
    rewrite inner_symmetric. apply (val_additive (inner_additive _) _ V). clear - P. revert row P.
    induction m; intros [|a t]; try easy. intros [P Q]. split; [now apply val_atom|now apply IHm].
  Qed.

  Definition homogeneous {n} (N : vector n -> R) := forall c v, N (c · v) = Rabs c * N v.
  Lemma val_norm {n} {N : vector n -> R} (H : homogeneous N) a m {l v c x q} : env a = N (leval m) -> lval m (leval m) ->
    lval l v -> val env c x -> val env q (Rabs x) -> lsame l (lscale c m) = true -> val env (pmul q (patom a)) (N v).
  Proof.
    intros E M L C Q S. rewrite (lval_eq _ L S), <- (lval_entries (lval_scaled n C M)), H.
    exact (val_mul Q (val_atom env a (eq_sym E))).
  Qed.
  Lemma val_no_norm {n} {N : vector n -> R} (H : homogeneous N) {l v} : lval l v -> lsame l L0 = true -> val env P0 (N v).
  Proof.
    intros L S. split; [easy|]. rewrite (lval_eq _ L S), <- (lval_entries (lval_scaled n (val_zero env) (@lval_own L0 I)) : _ = leval L0).
    rewrite H, Rabs_R0. simpl; ring.
  Qed.
End Forms.
Arguments lval_plus {env word} n {l m u v}. Arguments lval_scaled {env word} n {p x l v}.
Arguments lval_as {env word l u v}. Arguments lval_is {env word} m {l v}. Arguments lval_eq {env word} m {l v}.
Arguments lval_eval {env} word {g}. Arguments lval_linear {env word A} H l ws {v}. Arguments val_inner {env word} n l m atoms {u v}.
Arguments val_norm {env word n N} H a m {l v c x q}. Arguments val_no_norm {env word n N} H {l v}.
