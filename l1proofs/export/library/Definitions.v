(** What the words of an exported theorem mean. To trust a theorem, read its statement and this file.

    Entries are numbered from 0, and those beyond a vector's length count for nothing.
    As everywhere in Rocq, x / 0 = 0, and sqrt and ln are 0 outside their domains. *)
From Coq Require Import Reals ClassicalDescription.
Open Scope R_scope.

(** * Numbers *)

Definition sign (x : R) : R := if Rlt_dec 0 x then 1 else if Rlt_dec x 0 then -1 else 0.
Definition is_integer (x : R) : Prop := exists k, x = IZR k.

Fixpoint total (n : nat) (f : nat -> R) : R := match n with O => 0 | S k => total k f + f k end.
Fixpoint largest (n : nat) (f : nat -> R) : R := match n with O => 0 | S k => Rmax (largest k f) (f k) end.
Fixpoint least (n : nat) (f : nat -> R) : R := match n with O => f O | S k => Rmin (least k f) (f k) end.

(** Each is 0 for a set that is empty or has no such bound. *)
Definition sup (E : R -> Prop) : R :=
  match excluded_middle_informative (bound E), excluded_middle_informative (exists x, E x) with
  | left bounded, left inhabited => proj1_sig (completeness E bounded inhabited)
  | _, _ => 0
  end.
Definition inf (E : R -> Prop) : R := - sup (fun x => E (- x)).

(** * Vectors, sets of indices and matrices *)

Definition vector (n : nat) := nat -> R.
Definition indices (n : nat) := nat -> bool.
Definition matrix (n p : nat) := nat -> nat -> R.

Definition plus {n} (u v : vector n) : vector n := fun i => u i + v i.
Definition scaled {n} (c : R) (v : vector n) : vector n := fun i => c * v i.
Definition entrywise {n} (u v : vector n) : vector n := fun i => u i * v i.
Definition masked {n} (v : vector n) (J : indices n) : vector n := fun i => if J i then v i else 0.
Definition image {n p} (X : matrix n p) (v : vector p) : vector n := fun i => total p (fun j => X i j * v j).
Definition adjoint {n p} (X : matrix n p) (v : vector n) : vector p := fun j => total n (fun i => X i j * v i).
Definition complement {n} (J : indices n) : indices n := fun i => negb (J i).
Definition intersection {n} (J K : indices n) : indices n := fun i => andb (J i) (K i).
Definition union {n} (J K : indices n) : indices n := fun i => orb (J i) (K i).
Definition difference {n} (J K : indices n) : indices n := intersection J (complement K).
Definition all_indices n : indices n := fun _ => true.
Definition only n (j : nat) : indices n := fun i => Nat.eqb i j.
Definition ones n : vector n := fun _ => 1.
Definition unit_vector {n} (J : indices n) : vector n := fun i => if J i then 1 else 0.
Definition is_coordinate {n} (J : indices n) : Prop := exists j, (j < n)%nat /\ J = only n j.

Definition inner {n} (u v : vector n) : R := total n (fun i => u i * v i).
Definition norm1 {n} (v : vector n) : R := total n (fun i => Rabs (v i)).
Definition norm2 {n} (v : vector n) : R := sqrt (inner v v).
Definition norm_inf {n} (v : vector n) : R := largest n (fun i => Rabs (v i)).
Definition size {n} (J : indices n) : R := total n (unit_vector J).

Notation "u ⊕ v" := (plus u v) (at level 50, left associativity).
Notation "u ⊖ v" := (plus u (scaled (-1) v)) (at level 50, left associativity).
Notation "c · v" := (scaled c v) (at level 40, left associativity).
Notation "X @ v" := (image X v) (at level 35, right associativity).
Notation "X ^T@ v" := (adjoint X v) (at level 35, right associativity).
Notation "v ↾ J" := (masked v J) (at level 32, left associativity).
Notation "J ∩ K" := (intersection J K) (at level 40, left associativity).
Notation "J ∪ K" := (union J K) (at level 50, left associativity).
Notation "J ∖ K" := (difference J K) (at level 50, left associativity).
Notation "⟨ u , v ⟩" := (inner u v) (format "⟨ u ,  v ⟩").
Notation "‖ v ‖₁" := (norm1 v) (format "‖ v ‖₁").
Notation "‖ v ‖₂" := (norm2 v) (format "‖ v ‖₂").
Notation "‖ v ‖∞" := (norm_inf v) (format "‖ v ‖∞").

Definition support {n} (v : vector n) : indices n := fun i => if Req_EM_T (v i) 0 then false else true.
Definition above {n} (v : vector n) (t : R) : indices n := fun i => if Rlt_dec t (Rabs (v i)) then true else false.
Definition count {n} (v : vector n) : R := size (support v).
Definition signs {n} (v : vector n) : vector n := fun i => sign (v i).
Definition smallest_entry {n} (v : vector n) : R := / largest n (fun i => / Rabs (v i)). (* among those that are not 0 *)
Definition minimum_entry {n} (v : vector n) : R := least n v.

Definition column {n p} (X : matrix n p) (j : nat) : vector n := fun i => X i j.
Definition column_norms {n p} (X : matrix n p) : vector p := fun j => ‖column X j‖₂.
Definition normalised {n p} (X : matrix n p) := forall j, (j < p)%nat -> ‖column X j‖₂ ^ 2 = INR n.
Definition bounded_columns {n p} (X : matrix n p) := forall j, (j < p)%nat -> ‖column X j‖₂ ^ 2 <= INR n.

(** * The constants of a design. For an empty set they are 1. *)

Section Design.
  Context {n p : nat} (X : matrix n p).
  Definition fit (v : vector p) : R := ‖X @ v‖₂ ^ 2 / INR n.
  Definition in_cone (J : indices p) (L : R) (v : vector p) := ‖v ↾ complement J‖₁ <= L * ‖v ↾ J‖₁.
  Definition ratios (among : vector p -> Prop) (top bottom : vector p -> R) (r : R) :=
    exists v, among v /\ 0 < bottom v /\ r = top v / bottom v.
  Definition unless_empty (J : indices p) (x : R) : R := if Req_EM_T (size J) 0 then 1 else x.

  Definition compatibility J L :=
    unless_empty J (sqrt (inf (ratios (in_cone J L) (fun v => size J * fit v) (fun v => ‖v ↾ J‖₁ ^ 2)))).
  Definition restricted_eigenvalue J L :=
    unless_empty J (sqrt (inf (ratios (in_cone J L) fit (fun v => ‖v ↾ J‖₂ ^ 2)))).
  Definition full_restricted_eigenvalue J L :=
    unless_empty J (sqrt (inf (ratios (in_cone J L) fit (fun v => ‖v‖₂ ^ 2)))).
  Definition over_small_sets (constant : indices p -> R) (s : R) :=
    if Rlt_dec s 1 then 1 else inf (fun r => exists J, 1 <= size J <= s /\ r = constant J).
  Definition uniform_eigenvalue s L := over_small_sets (fun J => restricted_eigenvalue J L) s.
  Definition uniform_full_eigenvalue s L := over_small_sets (fun J => full_restricted_eigenvalue J L) s.

  Definition rayleigh (part : vector p -> vector p) :=
    ratios (fun _ => True) (fun v => fit (part v)) (fun v => ‖part v‖₂ ^ 2).
  Definition least_eigenvalue := inf (rayleigh (fun v => v)).
  Definition largest_eigenvalue := sup (rayleigh (fun v => v)).
  Definition least_block_eigenvalue J := unless_empty J (inf (rayleigh (fun v => v ↾ J))).
  Definition largest_block_eigenvalue J := unless_empty J (sup (rayleigh (fun v => v ↾ J))).
  Definition coherence := largest p (fun j => largest p (fun k =>
    if Nat.eqb j k then 0 else Rabs (⟨column X j, column X k⟩ / INR n))).

  (** * Estimators: any minimiser will do. *)

  Definition lasso_objective (y : vector n) (lambda c : R) (b : vector p) :=
    c * ‖y ⊖ X @ b‖₂ ^ 2 / INR n + lambda * ‖b‖₁.
  Definition is_lasso y lambda c b := forall v, lasso_objective y lambda c b <= lasso_objective y lambda c v.

  Definition oracle_criterion (f : vector n) (lambda : R) (b : vector p) :=
    ‖X @ b ⊖ f‖₂ ^ 2 / INR n + 4 * lambda ^ 2 * size (support b) / compatibility (support b) 3 ^ 2.
  Definition is_oracle f lambda b := compatibility (support b) 3 > 0 /\
    forall v, compatibility (support v) 3 > 0 -> oracle_criterion f lambda b <= oracle_criterion f lambda v.
End Design.

(** If no vector is feasible, then b is any vector. *)
Definition is_minimiser {p} (objective : vector p -> R) (feasible : vector p -> Prop) (b : vector p) :=
  forall v, feasible v -> feasible b /\ objective b <= objective v.

(** * Chance

    Every probability space is one of these, with outer measure for Pr, so nothing need be measurable.
    [mean_at_most Y m] says that Y is integrable and E[Y] <= m. *)

Record space := {
  outcome :> Type;
  some_outcome : outcome;
  Pr : (outcome -> Prop) -> R;
  mean_at_most : (outcome -> R) -> R -> Prop;
  Pr_never : Pr (fun _ => False) = 0;
  Pr_always : Pr (fun _ => True) = 1;
  Pr_monotone : forall A B : outcome -> Prop, (forall w, A w -> B w) -> Pr A <= Pr B;
  Pr_union : forall A B, Pr (fun w => A w \/ B w) <= Pr A + Pr B;
  Pr_markov : forall Y m t, (forall w, 0 <= Y w) -> mean_at_most Y m -> 0 < t -> t * Pr (fun w => t <= Y w) <= m
}.
Arguments Pr {_} _.
Arguments mean_at_most {_} _ _.

(** Independent Gaussian entries of standard deviation sigma are an instance, and so are fair signs. *)
Definition subgaussian {Omega : space} {n} (noise : Omega -> vector n) (sigma : R) :=
  forall f, mean_at_most (fun w => exp ⟨f, noise w⟩) (exp (sigma ^ 2 * ‖f‖₂ ^ 2 / 2)).
