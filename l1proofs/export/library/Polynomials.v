(** Laurent polynomials over numbered atoms, ordered as the kernel orders them, and what their signs show. *)
From Coq Require Import Reals ZArith QArith Qreals Lra Lia List Bool.
Open Scope R_scope.

Inductive monomial := M0 | Mx (atom exponent : Z) (rest : monomial).
Inductive poly := P0 | Px (top : Z) (bottom : positive) (m : monomial) (rest : poly).
Definition yes := eq_refl true.

Ltac conjuncts := repeat match goal with H : _ && _ = true |- _ => apply andb_prop in H; destruct H end.

Fixpoint times_power a e m :=
  match m with
  | M0 => Mx a e M0
  | Mx b f r => match (a ?= b)%Z with
    | Lt => Mx a e m
    | Eq => if (e + f =? 0)%Z then r else Mx b (e + f) r
    | Gt => Mx b f (times_power a e r) end
  end.
Fixpoint mmul m k := match m with M0 => k | Mx a e r => times_power a e (mmul r k) end.
Fixpoint minv m := match m with M0 => M0 | Mx a e r => Mx a (- e) (minv r) end.
Fixpoint mcompare m k :=
  match m, k with
  | M0, M0 => Eq | M0, _ => Lt | _, M0 => Gt
  | Mx a e r, Mx b f s =>
    match (a ?= b)%Z with Eq => match (e ?= f)%Z with Eq => mcompare r s | c => c end | c => c end
  end.
Definition addend (c : Q) m r := let d := Qred c in if (Qnum d =? 0)%Z then r else Px (Qnum d) (Qden d) m r.
Fixpoint insert c m p :=
  match p with
  | P0 => addend c m P0
  | Px a b k r => match mcompare m k with
    | Lt => addend c m p | Eq => addend (c + (a # b)) k r | Gt => Px a b k (insert c m r) end
  end.
Fixpoint add_multiple c m p q :=
  match p with P0 => q | Px a b k r => insert (c * (a # b)) (mmul m k) (add_multiple c m r q) end.
Definition padd p q := add_multiple 1 M0 p q.
Definition pscale c p := add_multiple c M0 p P0.
Definition pneg := pscale (-1).
Definition psub p q := add_multiple (-1) M0 q p.
Fixpoint pmul p q := match p with P0 => P0 | Px a b m r => add_multiple (a # b) m q (pmul r q) end.
Definition pconstant k := addend (k # 1) M0 P0.
Definition patom a := Px 1 1 (Mx a 1 M0) P0.
Fixpoint ppow p k := match k with O => pconstant 1 | S j => pmul p (ppow p j) end.
Definition pinv p := match p with Px a b m P0 => addend (/ (a # b)) (minv m) P0 | _ => P0 end.
Fixpoint same p q :=
  match p, q with
  | P0, P0 => true
  | Px a b m r, Px c d k s => match mcompare m k with Eq => (a =? c)%Z && (b =? d)%positive && same r s | _ => false end
  | _, _ => false
  end.

Lemma mcompare_eq m : forall k, mcompare m k = Eq -> m = k.
Proof.
  induction m as [|a e r IH]; intros [|b f s]; simpl; try easy.
  destruct (Z.compare_spec a b), (Z.compare_spec e f); try easy. intro E. apply IH in E. congruence.
Qed.
Lemma same_eq p : forall q, same p q = true -> p = q.
Proof.
  induction p as [|a b m r IH]; intros [|c d k s]; simpl; try easy.
  destruct (mcompare m k) eqn:E; try easy. intro. conjuncts.
  f_equal; [now apply Z.eqb_eq | now apply Pos.eqb_eq | now apply mcompare_eq | auto].
Qed.
Lemma Q2R_whole k : Q2R (k # 1) = IZR k.
Proof. unfold Q2R; simpl; field. Qed.
Lemma Q2R_positive a b : (0 <? a)%Z = true -> 0 < Q2R (a # b).
Proof. intro H. apply Z.ltb_lt in H. apply Rdiv_lt_0_compat; now apply IZR_lt. Qed.

Inductive range := Positive | Nonnegative | Nonzero | AtLeastOne | BelowOne.
Scheme Equality for range.
Definition within r x :=
  match r with Positive => 0 < x | Nonnegative => 0 <= x | Nonzero => x <> 0 | AtLeastOne => 1 <= x | BelowOne => 0 < x < 1 end.
Inductive ranges := R_0 | Rx (atom : Z) (r : range) (rest : ranges).
Fixpoint has g r a := match g with R_0 => false | Rx b s t => if (a =? b)%Z && range_beq r s then true else has t r a end.
Fixpoint all_powers (test : Z -> Z -> bool) m := match m with M0 => true | Mx a e r => test a e && all_powers test r end.
Fixpoint all_terms (test : Z -> monomial -> bool) p := match p with P0 => true | Px a _ m r => test a m && all_terms test r end.
Fixpoint some_term (test : Z -> positive -> monomial -> bool) p :=
  match p with P0 => false | Px a b m r => test a b m || some_term test r end.
Definition nonzero g a := has g Positive a || has g Nonzero a.
Definition is_defined g := all_terms (fun _ => all_powers (fun a e => (0 <=? e)%Z || nonzero g a)).
Definition invertible g p :=
  match p with Px a _ m P0 => negb (a =? 0)%Z && all_powers (fun a _ => nonzero g a) m | _ => false end.
Definition is_nonnegative g := all_terms (fun c m =>
  (0 <? c)%Z && all_powers (fun a e => Z.even e || has g Positive a || has g Nonnegative a) m).
Definition is_positive g p :=
  is_nonnegative g p && some_term (fun c _ m => (0 <? c)%Z && all_powers (fun a _ => has g Positive a) m) p.
Definition large_power g a e := (0 <? e)%Z && has g AtLeastOne a || (e <? 0)%Z && has g BelowOne a.
Definition is_large g (strictly : bool) p := is_nonnegative g p && some_term (fun a b m =>
  (Zpos b <=? a)%Z && all_powers (large_power g) m &&
  (negb strictly || (Zpos b <? a)%Z || negb (all_powers (fun _ e => (0 <=? e)%Z) m))) p.

Section Values.
  Variable env : Z -> R.
  Fixpoint meval m := match m with M0 => 1 | Mx a e r => powerRZ (env a) e * meval r end.
  Fixpoint eval p := match p with P0 => 0 | Px a b m r => Q2R (a # b) * meval m + eval r end.
  Fixpoint mdefined m := match m with M0 => True | Mx a e r => ((e < 0)%Z -> env a <> 0) /\ mdefined r end.
  Fixpoint defined p := match p with P0 => True | Px _ _ m r => mdefined m /\ defined r end.
  (** p divides by no zero, and its value is x. *)
  Definition val p x := defined p /\ x = eval p.
  Fixpoint ranged g := match g with R_0 => True | Rx a r t => within r (env a) /\ ranged t end.

  Lemma power_sum x e f : ((e < 0)%Z -> x <> 0) -> ((f < 0)%Z -> x <> 0) ->
    powerRZ x (e + f) = powerRZ x e * powerRZ x f.
  Proof.
    intros A B. destruct (Z_lt_le_dec e 0); [apply powerRZ_add; auto|].
    destruct (Z_lt_le_dec f 0); [apply powerRZ_add; auto|].
    rewrite <- (Z2Nat.id e), <- (Z2Nat.id f), <- Nat2Z.inj_add, <- !pow_powerRZ by easy. apply pow_add.
  Qed.
  Lemma times_power_ok a e m : ((e < 0)%Z -> env a <> 0) -> mdefined m ->
    mdefined (times_power a e m) /\ meval (times_power a e m) = powerRZ (env a) e * meval m.
  Proof.
    intro A. induction m as [|b f r IH]; simpl; [tauto|]. intros [B D].
    destruct (Z.compare_spec a b); simpl; [subst|tauto|destruct (IH D) as [? ->]; split; [tauto|ring]].
    rewrite <- Rmult_assoc, <- power_sum by easy.
    destruct (Z.eqb_spec (e + f) 0) as [->|]; simpl; repeat split; auto; [ring|].
    intro. destruct (Z_lt_le_dec e 0); auto. apply B; lia.
  Qed.
  Lemma mmul_ok m k : mdefined m -> mdefined k -> mdefined (mmul m k) /\ meval (mmul m k) = meval m * meval k.
  Proof.
    induction m as [|a e r IH]; simpl; [split; [easy|ring]|]. intros [A D] K. destruct (IH D K) as [D' E].
    destruct (times_power_ok a e _ A D') as [? ->]. split; [easy|rewrite E; ring].
  Qed.
  Lemma addend_ok c m p x : mdefined m -> val p x -> val (addend c m p) (Q2R c * meval m + x).
  Proof.
    intros M [D ->]. unfold addend. rewrite <- (Qeq_eqR _ _ (Qred_correct c)). destruct (Qred c) as [a b]; simpl.
    destruct (Z.eqb_spec a 0) as [->|]; split; simpl; auto. unfold Q2R; simpl; ring.
  Qed.
  Lemma val_as {p x y} : val p x -> y = x -> val p y.
  Proof. now intros ? ->. Qed.
  Lemma val_zero : val P0 0.
  Proof. easy. Qed.
  Lemma insert_ok c m p : mdefined m -> forall x, val p x -> val (insert c m p) (Q2R c * meval m + x).
  Proof.
    intro M. induction p as [|a b k r IH]; intros x V; [now apply addend_ok|]. cbn [insert].
    destruct (mcompare m k) eqn:E; [|now apply addend_ok|]; destruct V as [[K D] ->].
    - apply mcompare_eq in E as ->. apply (val_as (addend_ok _ k r _ K (conj D eq_refl))). rewrite Q2R_plus. simpl; ring.
    - destruct (IH _ (conj D eq_refl)) as [? F]. split; simpl; [easy|]. rewrite <- F. ring.
  Qed.
  Lemma add_multiple_ok c m {p q x y} : mdefined m -> val p x -> val q y ->
    val (add_multiple c m p q) (Q2R c * meval m * x + y).
  Proof.
    intros M [D ->] V. induction p as [|a b k r IH]; cbn [add_multiple eval]; [apply (val_as V); ring|].
    destruct D as [K D], (mmul_ok m k M K) as [D' E].
    apply (val_as (insert_ok _ _ _ D' _ (IH D))). rewrite E, Q2R_mult. ring.
  Qed.
  Lemma val_add {p q x y} : val p x -> val q y -> val (padd p q) (x + y).
  Proof. intros A B. apply (val_as (add_multiple_ok 1 M0 I A B)). rewrite Q2R_whole. simpl; ring. Qed.
  Lemma val_sub {p q x y} : val p x -> val q y -> val (psub p q) (x - y).
  Proof. intros A B. apply (val_as (add_multiple_ok (-1) M0 I B A)). rewrite Q2R_whole. simpl; ring. Qed.
  Lemma val_scale c {p x} : val p x -> val (pscale c p) (Q2R c * x).
  Proof. intros A. apply (val_as (add_multiple_ok c M0 I A val_zero)). simpl; ring. Qed.
  Lemma val_neg {p x} : val p x -> val (pneg p) (- x).
  Proof. intros A. apply (val_as (val_scale (-1) A)). rewrite Q2R_whole. ring. Qed.
  Lemma val_mul {p q x y} : val p x -> val q y -> val (pmul p q) (x * y).
  Proof.
    intros [D ->] V. induction p as [|a b m r IH]; cbn [pmul eval]; [apply (val_as val_zero); ring|].
    destruct D as [M D]. apply (val_as (add_multiple_ok _ m M V (IH D))). ring.
  Qed.
  Lemma val_whole k : val (pconstant k) (IZR k).
  Proof. apply (val_as (addend_ok _ M0 _ _ I val_zero)). rewrite Q2R_whole. simpl; ring. Qed.
  Lemma val_pow k {p x} : val p x -> val (ppow p k) (x ^ k).
  Proof. intro V. induction k; [apply val_whole|now apply val_mul]. Qed.
  Lemma val_atom a {x} : x = env a -> val (patom a) x.
  Proof. intros ->. split; simpl; [easy|]. rewrite Q2R_whole. ring. Qed.
  Lemma val_is q {p x} : val p x -> same p q = true -> val q x.
  Proof. now intros V <-%same_eq. Qed.
  Lemma val_eq q {p x} : val p x -> same p q = true -> x = eval q.
  Proof. now intros [] <-%same_eq. Qed.

  Section Ranges.
    Context {g : ranges} (G : ranged g).
    Lemma has_ok r a : has g r a = true -> within r (env a).
    Proof.
      revert G. induction g as [|b s t IH]; simpl; [easy|]. intros [W T].
      destruct (Z.eqb_spec a b) as [->|]; simpl; auto. destruct (range_beq r s) eqn:E; auto.
      now apply internal_range_dec_bl in E as ->.
    Qed.
    Lemma nonzero_ok a : nonzero g a = true -> env a <> 0.
    Proof. intros [H%has_ok|H%has_ok]%orb_prop; simpl in H; lra. Qed.
    Lemma val_eval p : is_defined g p = true -> val p (eval p).
    Proof.
      unfold is_defined. intro H. split; [|easy]. induction p as [|c d m r IH]; simpl in *; [easy|]. conjuncts. split; auto.
      induction m; simpl in *; [easy|]. conjuncts. split; auto.
      apply orb_prop in H as [H|H]; [apply Z.leb_le in H; lia|intro; now apply nonzero_ok].
    Qed.
    Lemma val_inv {p x} : val p x -> invertible g p = true -> val (pinv p) (/ x).
    Proof.
      intros [_ ->]. destruct p as [|a b m [|]]; try easy. cbn [invertible pinv eval]. intro. conjuncts.
      assert (mdefined (minv m) /\ meval (minv m) = / meval m) as [D E].
      { induction m; simpl in *; [split; [easy|lra]|]. conjuncts. destruct IHm as [? ->]; auto.
        apply nonzero_ok in H0. rewrite Rinv_mult, powerRZ_neg'. tauto. }
      apply (val_as (addend_ok _ _ _ _ D val_zero)). rewrite E, Q2R_inv, !Rplus_0_r; [apply Rinv_mult|].
      unfold Qeq; simpl. destruct (Z.eqb_spec a 0); [easy|lia].
    Qed.
    Lemma val_div {p q x y} : val p x -> val q y -> invertible g q = true -> val (pmul p (pinv q)) (x / y).
    Proof. intros A B H. exact (val_mul A (val_inv B H)). Qed.

    Lemma power_nonnegative x e : Z.even e = true \/ 0 <= x -> 0 <= powerRZ x e.
    Proof.
      intro H. assert (forall k, Z.even (Zpos k) = true \/ 0 <= x -> 0 <= x ^ Pos.to_nat k) as A.
      { intros k [E|]; [|now apply pow_le]. destruct k; try easy. rewrite Pos2Nat.inj_xO, pow_mult. apply pow_le; nra. }
      destruct e as [|k|k]; simpl; [lra|auto|]. destruct (A k H) as [| <-]; [left; now apply Rinv_0_lt_compat|rewrite Rinv_0; lra].
    Qed.
    Lemma nonnegative_ok p : is_nonnegative g p = true -> 0 <= eval p.
    Proof.
      unfold is_nonnegative. induction p as [|c d m r IH]; simpl; intro; [lra|]. conjuncts.
      apply Rplus_le_le_0_compat; auto. apply Rmult_le_pos; [left; now apply Q2R_positive|].
      induction m; simpl in *; [lra|]. conjuncts. apply Rmult_le_pos; auto. apply power_nonnegative.
      apply orb_prop in H1 as [[|H1%has_ok]%orb_prop|H1%has_ok]; simpl in *; auto with real.
    Qed.
    Lemma one_term test p : is_nonnegative g p && some_term test p = true ->
      exists a b m, test a b m = true /\ Q2R (a # b) * meval m <= eval p.
    Proof.
      intro. conjuncts. induction p as [|a b m r IH]; [easy|]. unfold is_nonnegative in H. simpl in H, H0. apply andb_prop in H as [A B].
      assert (0 <= eval (Px a b m P0)) by (apply nonnegative_ok; unfold is_nonnegative; simpl; now rewrite A).
      pose proof (nonnegative_ok r B). simpl in *. apply orb_prop in H0 as [T|T]; [exists a, b, m; split; [easy|lra]|].
      destruct (IH B T) as (c & d & k & ? & ?). exists c, d, k. split; [easy|lra].
    Qed.
    Lemma positive_ok p : is_positive g p = true -> 0 < eval p.
    Proof.
      intros (a & b & m & T & E)%one_term. conjuncts. refine (Rlt_le_trans _ _ _ _ E). clear E.
      apply Rmult_lt_0_compat; [now apply Q2R_positive|]. induction m; simpl in *; [lra|]. conjuncts.
      apply Rmult_lt_0_compat; auto. now apply powerRZ_lt, (has_ok Positive).
    Qed.
    Lemma large_powers m : all_powers (large_power g) m = true ->
      1 <= meval m /\ (all_powers (fun _ e => (0 <=? e)%Z) m = false -> 1 < meval m).
    Proof.
      induction m as [|a e r IH]; simpl; intro; [split; [lra|easy]|]. conjuncts. destruct (IH H0) as [A B].
      apply orb_prop in H as [H|H]; conjuncts; apply has_ok in H1; destruct e as [|k|k]; try easy; simpl in *.
      - pose proof (pow_R1_Rle _ (Pos.to_nat k) H1). split; [|intros ?%B]; nra.
      - assert (1 < / env a ^ Pos.to_nat k); [|split; intros; nra].
        rewrite <- Rinv_1 at 1. apply Rinv_lt_contravar; [rewrite Rmult_1_r; now apply pow_lt|apply pow_lt_1_compat; [lra|lia]].
    Qed.
    Lemma large_ok s p : is_large g s p = true -> 1 <= eval p /\ (s = true -> 1 < eval p).
    Proof.
      intros (a & b & m & T & E)%one_term. conjuncts. apply large_powers in H1 as [A B].
      apply Z.leb_le, IZR_le in H. assert (0 < IZR (Zpos b)) by now apply IZR_lt.
      assert (Q2R (a # b) * IZR (Zpos b) = IZR a) by (unfold Q2R; simpl; field; lra).
      assert (1 <= Q2R (a # b)) by nra. split; [nra|]. intros ->.
      apply orb_prop in H0 as [C%Z.ltb_lt%IZR_lt|C%negb_true_iff%B]; [assert (1 < Q2R (a # b))|]; nra.
    Qed.
    Lemma log_positive p : is_large g true p = true -> 0 < ln (eval p).
    Proof. intros [_ H]%large_ok. rewrite <- ln_1. apply ln_increasing; [lra|auto]. Qed.
    Lemma log_nonnegative p : is_large g false p = true -> 0 <= ln (eval p).
    Proof. intros [[H| <-] _]%large_ok; rewrite <- ln_1; [left; apply ln_increasing|]; lra. Qed.

    Lemma abs_kept {p x} : val p x -> is_nonnegative g p = true -> val p (Rabs x).
    Proof. intros V H%nonnegative_ok. apply (val_as V), Rabs_pos_eq. now destruct V as [_ ->]. Qed.
    Lemma abs_flipped {p x} : val p x -> is_nonnegative g (pneg p) = true -> val (pneg p) (Rabs x).
    Proof. intros V H. rewrite <- Rabs_Ropp. exact (abs_kept (val_neg V) H). Qed.
    Lemma ranged_also a r {x} : env a = x -> within r x -> ranged (Rx a r g).
    Proof. now intros <-. Qed.
  End Ranges.

  (** An atom that is a function f of a polynomial, where f (c * x) = d * f x. *)
  Lemma val_function (f : R -> R) a q {p x} : env a = f (eval q) -> val p x -> same p q = true -> val (patom a) (f x).
  Proof. intros E V H. apply val_atom. now rewrite (val_eq q V H). Qed.
  Lemma val_multiple a q c {p x} : env a = eval q -> defined q -> val p x -> same p (pscale c q) = true ->
    val (pscale c (patom a)) x.
  Proof.
    intros E D V H. apply (val_as (val_scale c (val_atom a eq_refl))).
    rewrite (val_eq _ V H), E. symmetry. now apply (val_scale c).
  Qed.
  Lemma val_abs a q c {p x} : env a = Rabs (eval q) -> defined q -> val p x -> same p (pscale c q) = true ->
    val (pscale (Z.abs (Qnum c) # Qden c) (patom a)) (Rabs x).
  Proof.
    intros E D V H. apply (val_as (val_scale _ (val_atom a eq_refl))).
    rewrite (val_eq _ V H), E, <- (proj2 (val_scale c (conj D eq_refl))). unfold Q2R; simpl.
    rewrite abs_IZR, !Rabs_mult, (Rabs_pos_eq (/ _)); [easy|]. left. now apply Rinv_0_lt_compat, IZR_lt.
  Qed.
  Lemma val_special (f : R -> R) j k {p x} : f (IZR j) = IZR k -> val p x -> same p (pconstant j) = true ->
    val (pconstant k) (f x).
  Proof. intros E V H. rewrite (val_eq _ V H), <- (proj2 (val_whole j)), E. apply val_whole. Qed.
  Lemma val_of_opposite {p x} : val p (- x) -> val (pneg p) x.
  Proof. intro V. apply (val_as (val_neg V)). ring. Qed.
End Values.

Arguments val_as {env p x y}. Arguments val_add {env p q x y}. Arguments val_sub {env p q x y}.
Arguments val_scale {env} c {p x}. Arguments val_neg {env p x}. Arguments val_mul {env p q x y}.
Arguments val_pow {env} k {p x}. Arguments val_is {env} q {p x}. Arguments val_eq {env} q {p x}.
Arguments val_eval {env g}. Arguments val_inv {env g} G {p x}. Arguments val_div {env g} G {p q x y}.
Arguments nonnegative_ok {env g}. Arguments positive_ok {env g}. Arguments log_positive {env g}.
Arguments log_nonnegative {env g}. Arguments abs_kept {env g} G {p x}. Arguments abs_flipped {env g} G {p x}.
Arguments ranged_also {env g} G a r {x}. Arguments val_special {env} f j k {p x}. Arguments val_of_opposite {env p x}.
