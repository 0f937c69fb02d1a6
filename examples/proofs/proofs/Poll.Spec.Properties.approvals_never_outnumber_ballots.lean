import Cambrian.Tactic
import Spec
open Cambrian

/-- A total in which no item weighs more than 1 is at most the number of items. -/
theorem total_le_length {weight : α → Nat} (light : ∀ x, weight x ≤ 1) (xs : List α) :
    total weight xs ≤ xs.length := by
  induction xs with
  | nil => exact Nat.le_refl 0
  | cons x xs ih => have := light x; rw [total_cons, List.length_cons]; omega

-- "approvals never outnumber ballots"
theorem Poll.Spec.Properties.approvals_never_outnumber_ballots :
    Model.Poll.Claims.Properties.approvals_never_outnumber_ballots := by
  intro scores
  have : total (fun score : U8 => if 5 ≤ score.toNat then 1 else 0) scores ≤ scores.length :=
    total_le_length (fun _ => by split <;> omega) scores
  auto
