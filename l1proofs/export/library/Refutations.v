(** Formulas over polynomials, how statements give them, and a checker of the certificates' refutations. *)
From Coq Require Import Reals ZArith QArith Qreals Lra Lia List Bool Classical.
From L1 Require Import Definitions Polynomials.
Import ListNotations.
Open Scope R_scope.

Inductive relation := Above | AtLeast | Equal.
Inductive formula := Lit (r : relation) (p : poly) | All (parts : list formula) | Any (parts : list formula).
Definition compares r x := match r with Above => 0 < x | AtLeast => 0 <= x | Equal => x = 0 end.
Definition differs p := Any [Lit Above p; Lit Above (pneg p)].
Definition opposite r p :=
  match r with Above => Lit AtLeast (pneg p) | AtLeast => Lit Above (pneg p) | Equal => differs p end.

(** What must hold for a term to be defined. *)
Inductive condition := Compares (r : relation) (p : poly) | Divisor (a : Z).
Definition met c := match c with Compares r p => Lit r p | Divisor a => differs (patom a) end.
Definition unmet c := match c with Compares r p => opposite r p | Divisor a => Lit Equal (patom a) end.
Definition guarded cs f := Any (All (f :: map met cs) :: map unmet cs).
Fixpoint extended g cs := match cs with [] => g | Divisor a :: r => extended (Rx a Nonzero g) r | _ :: r => extended g r end.
Fixpoint in_order g cs :=
  match cs with [] => true | Divisor a :: r => in_order (Rx a Nonzero g) r | Compares _ p :: r => is_defined g p && in_order g r end.

Definition impossible g r p :=
  match r with
  | Above => is_nonnegative g (pneg p) | AtLeast => is_positive g (pneg p)
  | Equal => is_positive g p || is_positive g (pneg p) end.
Definition first_coefficient p : Q := match p with Px a b _ _ => a # b | P0 => 1 end.
Definition rescales r p s q :=
  let c := (first_coefficient q / first_coefficient p)%Q in
  if match r, s with Equal, (Equal | AtLeast) => true | Above, Above | AtLeast, AtLeast => (0 <? Qnum c)%Z | _, _ => false end
  then same (pscale c p) q else false.
Fixpoint any {A} (test : A -> bool) l := match l with [] => false | x :: r => if test x then true else any test r end.
Fixpoint each {A} (test : A -> bool) l := match l with [] => true | x :: r => if test x then each test r else false end.
(** Whitman's test: it sees through the order, nesting and repetition of parts. *)
Fixpoint entails g fuel f h :=
  match fuel with O => false | S k =>
    match f, h with
    | Any l, _ => each (fun x => entails g k x h) l
    | _, All m => each (entails g k f) m
    | Lit r p, Lit s q => if rescales r p s q then true else impossible g r p
    | Lit r p, Any m => if any (entails g k f) m then true else impossible g r p
    | All l, Lit _ _ => any (fun x => entails g k x h) l
    | All l, Any m => if any (entails g k f) m then true else any (fun x => entails g k x h) l
    end end.

(** An index counts back from the formula that was learnt last. *)
Inductive step :=
| One | Square (p : poly) | Scale (top : Z) (bottom : positive) (i : Z) | Plus (i j : Z) | Product (i j : Z)
| Multiple (p : poly) (i : Z) | Reciprocal (i : Z) | Squeeze (i j : Z).
Inductive refutation :=
| Absurd (i : Z) | Step (s : step) (rest : refutation)
| Cases (i : Z) (first others : refutation) | Split (p : poly) (above below : refutation).

Definition recall known i := nth (Z.to_nat i) known (All []).
Definition learn f known := match f with All l => l ++ known | _ => f :: known end.
Definition of_sum r s := match r, s with Above, _ | _, Above => Above | Equal, Equal => Equal | _, _ => AtLeast end.
Definition of_product r s := match r, s with Equal, _ | _, Equal => Equal | Above, Above => Above | _, _ => AtLeast end.
Fixpoint factors m := match m with M0 => R_0 | Mx a e r => if (e =? 0)%Z then factors r else Rx a Nonzero (factors r) end.
Definition derive known s :=
  let unary i k := match recall known i with Lit r p => k r p | _ => All [] end in
  let provided (b : bool) f := if b then f else All [] in
  match s with
  | One => Lit Above (pconstant 1)
  | Square p => provided (is_defined R_0 p) (Lit AtLeast (pmul p p))
  | Scale a b i => unary i (fun r p => provided (0 <? a)%Z (Lit r (pscale (a # b) p)))
  | Plus i j => unary i (fun r p => unary j (fun s q => Lit (of_sum r s) (padd p q)))
  | Product i j => unary i (fun r p => unary j (fun s q => Lit (of_product r s) (pmul p q)))
  | Multiple q i => unary i (fun r p => match r with Equal => provided (is_defined R_0 q) (Lit r (pmul q p)) | _ => All [] end)
  | Reciprocal i => unary i (fun r p => match r, p with
      | Above, Px _ _ m P0 => provided (invertible (factors m) p) (Lit r (pinv p)) | _, _ => All [] end)
  | Squeeze i j => unary i (fun _ p => unary j (fun _ q => provided (same (padd p q) P0) (Lit Equal p)))
  end.
Fixpoint refutes known t :=
  match t with
  | Absurd i => match recall known i with Lit r p => impossible R_0 r p | Any [] => true | _ => false end
  | Step s rest => refutes (derive known s :: known) rest
  | Cases i first others =>
    match recall known i with Any (f :: r) => refutes (learn f known) first && refutes (Any r :: known) others | _ => false end
  | Split p above below =>
    is_defined R_0 p && refutes (Lit AtLeast p :: known) above && refutes (Lit Above (pneg p) :: known) below
  end.

Fixpoint greatest x l := match l with [] => x | y :: r => Rmax x (greatest y r) end.
Lemma greatest_ok l : forall x, In (greatest x l) (x :: l) /\ forall y, In y (x :: l) -> y <= greatest x l.
Proof.
  induction l as [|z r IH]; intro x; [simpl; split; [auto|intros y [->|[]]; lra]|].
  destruct (IH z) as [A B]. cbn [greatest]. split; [apply Rmax_case; [now left|now right]|].
  intros y [->|H%B]; [apply Rmax_l|eapply Rle_trans; [exact H|apply Rmax_r]].
Qed.
Lemma greatest_within r k x l : match r with Positive | Nonnegative => (k <=? length l)%nat | _ => false end = true ->
  within r (nth k (x :: l) 0) -> within r (greatest x l).
Proof.
  destruct r; try easy; intros H%Nat.leb_le;
  assert (nth k (x :: l) 0 <= greatest x l) by (apply greatest_ok, nth_In; simpl; lia); unfold within; lra.
Qed.
Ltac extremes := clear; intros; unfold greatest, Rmax, Rmin; subst;
  repeat match goal with |- context [Rle_dec ?a ?b] =>
    lazymatch constr:((a, b)) with context [Rle_dec] => fail | _ => destruct (Rle_dec a b) end end; lra.

Section Truth.
  Context {env : Z -> R}.
  Inductive holds : formula -> Prop :=
  | holds_literal {r p x} : val env p x -> compares r x -> holds (Lit r p)
  | holds_all l : (forall f, In f l -> holds f) -> holds (All l)
  | holds_any l f : In f l -> holds f -> holds (Any l).

  Lemma nothing : holds (All []).
  Proof. now constructor. Qed.
  Lemma also {f l} : holds f -> holds (All l) -> holds (All (f :: l)).
  Proof. intros F L. inversion L. constructor. intros h [<-|]; auto. Qed.
  Lemma here {f l} : holds f -> holds (Any (f :: l)).
  Proof. apply holds_any. now left. Qed.
  Lemma there {f l} : holds (Any l) -> holds (Any (f :: l)).
  Proof. inversion 1. eapply holds_any; [right|]; eassumption. Qed.
  Lemma literal_value {r p} : holds (Lit r p) -> exists x, val env p x /\ compares r x.
  Proof. inversion 1; eauto. Qed.
  Lemma differs_ok {p x} : val env p x -> x <> 0 -> holds (differs p).
  Proof.
    intros V H. destruct (Rlt_dec 0 x); [now apply here, (holds_literal V)|].
    apply there, here, (holds_literal (val_neg V)). simpl; lra.
  Qed.
  Lemma opposite_ok r {p x} : val env p x -> ~ compares r x -> holds (opposite r p).
  Proof. intros V H. destruct r; [| |now apply (differs_ok V)]; apply (holds_literal (val_neg V)); simpl in *; lra. Qed.

  Lemma guard {g} (G : ranged env g) cs {f} : in_order g cs = true ->
    (ranged env (extended g cs) -> holds f) -> holds (guarded cs f).
  Proof.
    intros O F. assert (ranged env (extended g cs) /\ holds (All (map met cs)) \/ holds (Any (map unmet cs))) as [[A B]|].
    2: now apply here, also; auto. 2: now apply there.
    clear F. revert g G O. induction cs as [|[r p|a] cs IH]; simpl; intros g G O; [auto using nothing| |].
    - conjuncts. pose proof (val_eval G p H) as V.
      destruct (classic (compares r (eval env p))) as [C|C]; [|right; apply here, (opposite_ok r V C)].
      destruct (IH g G H0) as [[]|]; eauto using also, there, holds_literal.
    - pose proof (val_atom env a eq_refl) as V.
      destruct (Req_dec (env a) 0) as [C|C]; [right; now apply here, (holds_literal V)|].
      destruct (IH (Rx a Nonzero g) (conj C G) O) as [[]|]; eauto using also, there, differs_ok.
  Qed.

  (** f holds if the statement is true, and h if it is false. *)
  Definition reads (P : Prop) f h := (P -> holds f) /\ (~ P -> holds h).
  Lemma reads_guarded {g} (G : ranged env g) cs {P f h} : in_order g cs = true ->
    (ranged env (extended g cs) -> reads P f h) -> reads P (guarded cs f) (guarded cs h).
  Proof. intros O H. split; intro; apply (guard G cs O); intros []%H; auto. Qed.
  Lemma reads_literal r {P : Prop} {p x} : val env p x -> (P <-> compares r x) -> reads P (Lit r p) (opposite r p).
  Proof. intros V H. split; intro; [apply (holds_literal V)|apply (opposite_ok r V)]; tauto. Qed.
  Lemma reads_not {P f h} : reads P f h -> reads (~ P) h f.
  Proof. unfold reads. destruct (classic P); tauto. Qed.
  Section Relations.
    Context {p q : poly} {x y : R} (A : val env p x) (B : val env q y).
    Local Ltac by_difference V := apply (reads_literal _ V); simpl; lra.
    Lemma reads_le : reads (x <= y) (Lit AtLeast (psub q p)) (opposite AtLeast (psub q p)).
    Proof. by_difference (val_sub B A). Qed.
    Lemma reads_lt : reads (x < y) (Lit Above (psub q p)) (opposite Above (psub q p)).
    Proof. by_difference (val_sub B A). Qed.
    Lemma reads_ge : reads (x >= y) (Lit AtLeast (psub p q)) (opposite AtLeast (psub p q)).
    Proof. by_difference (val_sub A B). Qed.
    Lemma reads_gt : reads (x > y) (Lit Above (psub p q)) (opposite Above (psub p q)).
    Proof. by_difference (val_sub A B). Qed.
    Lemma reads_eq : reads (x = y) (Lit Equal (psub p q)) (opposite Equal (psub p q)).
    Proof. by_difference (val_sub A B). Qed.
    Definition reads_ne := reads_not reads_eq.
  End Relations.
  Section Connectives.
    Context {P Q : Prop} {f h f' h' : formula} (A : reads P f h) (B : reads Q f' h').
    Local Ltac by_cases := destruct A, B, (classic P), (classic Q); split; intro; try tauto; auto 6 using also, nothing, here, there.
    Lemma reads_and : reads (P /\ Q) (All [f; f']) (Any [h; h']). Proof. by_cases. Qed.
    Lemma reads_or : reads (P \/ Q) (Any [f; f']) (All [h; h']). Proof. by_cases. Qed.
    Lemma reads_implies : reads (P -> Q) (Any [h; f']) (All [f; h']). Proof. by_cases. Qed.
  End Connectives.
  Lemma reads_true : reads True (All []) (Any []).
  Proof. split; [intro; apply nothing|tauto]. Qed.
  Lemma reads_false : reads False (Any []) (All []).
  Proof. split; [tauto|intro; apply nothing]. Qed.
  Lemma stated {P f h} : reads P f h -> P -> holds f.
  Proof. now intros []. Qed.

  Lemma impossible_ok {g} (G : ranged env g) r p : impossible g r p = true -> ~ holds (Lit r p).
  Proof.
    intros H (x & V & C)%literal_value. destruct (val_neg V) as [_ N], V as [_ V]. destruct r; simpl in *.
    - apply (nonnegative_ok G) in H. lra.
    - apply (positive_ok G) in H. lra.
    - apply orb_prop in H as [H|H]; apply (positive_ok G) in H; lra.
  Qed.
  Lemma rescales_ok r p s q : rescales r p s q = true -> holds (Lit r p) -> holds (Lit s q).
  Proof.
    unfold rescales. destruct (_ / _)%Q as [a b]. cbn [Qnum]. intros H (x & V & C)%literal_value.
    pose proof (Q2R_positive a b) as K.
    destruct r, s, (0 <? a)%Z; try easy; apply (holds_literal (val_is q (val_scale _ V) H)); simpl in *;
    try specialize (K eq_refl); nra.
  Qed.
  Lemma any_ok {A} (test : A -> bool) l : any test l = true -> exists x, In x l /\ test x = true.
  Proof. induction l as [|x r IH]; simpl; [easy|]. destruct (test x) eqn:E; [eauto|]. intros (y & ? & ?)%IH. eauto. Qed.
  Lemma each_ok {A} (test : A -> bool) l : each test l = true -> forall x, In x l -> test x = true.
  Proof. induction l as [|x r IH]; simpl; [easy|]. destruct (test x) eqn:E; [|easy]. intros ? y [<-|]; auto. Qed.
  Lemma entails_ok {g} (G : ranged env g) k : forall f h, entails g k f h = true -> holds f -> holds h.
  Proof.
    induction k as [|k IH]; [easy|]. intros f h E F.
    assert (forall m, each (entails g k f) m = true -> holds (All m)) as A by (intros m H; constructor; eauto using each_ok).
    assert (forall m, any (entails g k f) m = true -> holds (Any m)) as B by (intros m (x & ? & ?)%any_ok; eauto using holds_any).
    destruct f as [r p|l|l]; cbn [entails] in E.
    - destruct h as [s q|m|m]; auto.
      + destruct (rescales r p s q) eqn:H; [eauto using rescales_ok|now apply (impossible_ok G) in E].
      + destruct (any _ m) eqn:H; [auto|now apply (impossible_ok G) in E].
    - assert (any (fun x => entails g k x h) l = true -> holds h) by (intros (x & ? & ?)%any_ok; inversion F; eauto).
      destruct h as [s q|m|m]; auto. destruct (any _ m) eqn:K; auto.
    - inversion F as [| |? x J X]. exact (IH x h (each_ok _ _ E x J) X).
  Qed.
  Lemma conclude {g} (G : ranged env g) h {f} : holds f -> entails g 200 f h = true -> holds h.
  Proof. eauto using entails_ok. Qed.

  Lemma recall_ok {known} i : holds (All known) -> holds (recall known i).
  Proof. inversion 1. unfold recall. destruct (nth_in_or_default (Z.to_nat i) known (All [])) as [| ->]; auto using nothing. Qed.
  Lemma factors_ok m : meval env m <> 0 -> ranged env (factors m).
  Proof.
    induction m as [|a e r IH]; simpl; [easy|]. intros [A B]%Rmult_neq_0_reg.
    destruct (Z.eqb_spec e 0); [auto|split; [|auto]]. intro E. apply A. rewrite E.
    destruct e; simpl; [easy| |]; rewrite pow_i by lia; [easy|apply Rinv_0].
  Qed.
  Lemma derive_ok known s : holds (All known) -> holds (derive known s).
  Proof.
    intro K. pose proof nothing as N. pose proof (@val_eval env R_0 I) as D.
    assert (forall i k, (forall r p x, val env p x -> compares r x -> holds (k r p)) ->
      holds match recall known i with Lit r p => k r p | _ => All [] end) as U.
    { intros i k H. pose proof (recall_ok i K) as F. destruct (recall known i); auto. apply literal_value in F as (x & ? & ?). eauto. }
    destruct s as [|q|a b i|i j|i j|q i|i|i j]; cbv beta iota zeta delta [derive]; try (apply U; intros r p x V C); try (apply U; intros s q y W E).
    - apply (holds_literal (val_whole env 1)). simpl; lra.
    - destruct (is_defined R_0 q) eqn:H; auto. apply (holds_literal (val_mul (D q H) (D q H))). simpl; nra.
    - destruct (0 <? a)%Z eqn:H; auto. apply (Q2R_positive a b) in H. apply (holds_literal (val_scale _ V)). destruct r; simpl in *; nra.
    - apply (holds_literal (val_add V W)). destruct r, s; simpl in *; lra.
    - apply (holds_literal (val_mul V W)). destruct r, s; simpl in *; subst; nra.
    - destruct r, (is_defined R_0 q) eqn:H; auto. apply (holds_literal (val_mul (D q H) V)). simpl in *; subst; ring.
    - destruct r, p as [|a b m [|]]; auto. destruct (invertible _ _) eqn:H; auto.
      refine (holds_literal (val_inv (factors_ok m _) V H) _); [|now apply Rinv_0_lt_compat].
      destruct V as [_ ->]. simpl in C. intro Z. rewrite Z in C. lra.
    - destruct (same _ _) eqn:H; auto. pose proof (val_eq _ (val_add V W) H). apply (holds_literal V). destruct r, s; simpl in *; lra.
  Qed.
  Lemma refuted t : forall {known}, holds (All known) -> refutes known t = true -> False.
  Proof.
    induction t as [i|s t IH|i t IH u IU|p t IH u IU]; intros known K; cbn [refutes].
    - pose proof (recall_ok i K) as F. destruct (recall known i) as [r p| |[|]]; try easy; intro H.
      + exact (@impossible_ok R_0 I r p H F).
      + now inversion F.
    - apply IH, also; auto using derive_ok.
    - pose proof (recall_ok i K) as F. destruct (recall known i) as [| |[|f r]]; try easy. intro. conjuncts.
      inversion F as [| |? x J X]. destruct J as [<-|J]; [|eauto using also, holds_any]. refine (IH _ _ H).
      destruct f; try now apply also. inversion X. inversion K. constructor. intros h []%in_app_or; auto.
    - intro. conjuncts. pose proof (@val_eval env R_0 I p H) as V. destruct (Rle_dec 0 (eval env p)) as [C|C].
      + exact (IH _ (also (@holds_literal AtLeast _ _ V C) K) H1).
      + exact (IU _ (also (opposite_ok AtLeast V C) K) H0).
  Qed.

  (** What holds of an atom by its definition. *)
  Definition equation a p := Lit Equal (psub (patom a) p).
  Lemma equation_ok a {p x} : val env p x -> env a = x -> holds (equation a p).
  Proof. intros V E. apply (holds_literal (val_sub (val_atom env a eq_refl) V)). simpl; lra. Qed.
  Lemma range_fact {g} (G : ranged env g) a :
    holds (if has g Positive a then Lit Above (patom a) else if has g Nonnegative a then Lit AtLeast (patom a) else All []).
  Proof.
    destruct (has g Positive a) eqn:A; [|destruct (has g Nonnegative a) eqn:B; [|apply nothing]];
    apply (holds_literal (val_atom env a eq_refl)); [exact (has_ok env G _ _ A)|exact (has_ok env G _ _ B)].
  Qed.
  Lemma square_fact a {p x} : val env p x -> env a = sqrt x -> 0 <= x -> holds (Lit Equal (psub (ppow (patom a) 2) p)).
  Proof.
    intros V E H. apply (holds_literal (val_sub (val_pow 2 (val_atom env a eq_refl)) V)).
    rewrite E, pow2_sqrt by easy. simpl; ring.
  Qed.
  Lemma root_fact a {p x} : val env p x -> env a = sqrt x ->
    holds (Any [opposite AtLeast p; Lit Equal (psub (ppow (patom a) 2) p)]).
  Proof. intros V E. destruct (Rle_dec 0 x); [now apply there, here, (square_fact a V)|now apply here, (opposite_ok _ V)]. Qed.
  Local Ltac piece V W := apply here, also; [apply (holds_literal V); simpl; lra|apply also, nothing; apply (equation_ok _ W); lra].
  Lemma abs_fact a {p x} : val env p x -> env a = Rabs x ->
    holds (Any [All [Lit AtLeast p; equation a p]; All [Lit Above (pneg p); equation a (pneg p)]]).
  Proof. unfold Rabs. intros V E. destruct (Rcase_abs x); [apply there; piece (val_neg V) (val_neg V)|piece V V]. Qed.
  Lemma sign_fact a {p x} : val env p x -> env a = sign x ->
    holds (Any [All [Lit Above p; equation a (pconstant 1)]; All [Lit Above (pneg p); equation a (pconstant (-1))];
                All [Lit Equal p; equation a (pconstant 0)]]).
  Proof.
    unfold sign. intros V E. destruct (Rlt_dec 0 x); [piece V (val_whole env 1)|apply there].
    destruct (Rlt_dec x 0); [piece (val_neg V) (val_whole env (-1))|apply there; piece V (val_whole env 0)].
  Qed.
  Lemma max_fact {g} (G : ranged env g) a p l : each (is_defined g) (p :: l) = true ->
    env a = greatest (eval env p) (map (eval env) l) ->
    holds (Any (map (fun q => All (equation a q :: map (fun r => Lit AtLeast (psub q r)) (p :: l))) (p :: l))).
  Proof.
    intros D E. pose proof (fun q J => val_eval G q (each_ok _ _ D q J)) as V.
    destruct (greatest_ok (map (eval env) l) (eval env p)) as [A B].
    change (eval env p :: _) with (map (eval env) (p :: l)) in A, B. apply in_map_iff in A as (q & Q & J).
    eapply holds_any; [apply in_map, J|]. apply also; [apply (equation_ok a (V q J)); congruence|].
    constructor. intros f (r & <- & K)%in_map_iff. apply (holds_literal (val_sub (V q J) (V r K))).
    pose proof (B _ (in_map _ _ _ K)). simpl; lra.
  Qed.
  Lemma integer_fact a {x} : env a = x -> is_integer x ->
    holds (Any [Lit AtLeast (psub (patom a) (pconstant 1)); Lit Equal (patom a); Lit AtLeast (psub (pconstant (-1)) (patom a))]).
  Proof.
    intros E [k K]. pose proof (val_atom env a (eq_sym E)) as V.
    assert (1 <= k \/ k = 0 \/ k <= -1)%Z as [H%IZR_le|[->|H%IZR_le]] by lia.
    - apply here, (holds_literal (val_sub V (val_whole env 1))). simpl; lra.
    - now apply there, here, (holds_literal V).
    - apply there, there, here, (holds_literal (val_sub (val_whole env (-1)) V)). simpl; lra.
  Qed.
End Truth.
Arguments holds : clear implicits.
Ltac computed := vm_cast_no_check (eq_refl true).
