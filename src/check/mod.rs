//! Every problem that a project can have. Each listed file holds one: its rule, its message, its fixes and its tests.

mod codes;
mod findings;
mod loose_end;
mod problem;
mod remedy;
#[cfg(test)]
pub mod testing;

pub use bad_parameter::is_parameter_name;
pub use loose_end::loose_end_fixes;
pub use problem::{Problem, Rule, Severity, Subject, count_of};
pub use remedy::{Proposal, Remedy, Situation};

use crate::project::Program;
use findings::{Findings, some_names};

codes::problem_codes! {
    // In the order in which they are reported, with the errors first.
    checked {
        BrokenChart = "broken-chart" in broken_chart,
        EventInterference = "event-interference" in event_interference,
        GameMismatch = "game-mismatch" in game_mismatch,
        UnsatisfiedCall = "unsatisfied-call" in unsatisfied_call,
        AmbiguousCall = "ambiguous-call" in ambiguous_call,
        BadParameter = "bad-parameter" in bad_parameter,
        UnsafeRename = "unsafe-rename" in unsafe_rename,
        TypeMismatch = "type-mismatch" in type_mismatch,
        MergeClash = "merge-clash" in merge_clash,
        MergedOrder = "merged-order" in merged_order,
        LostSetting = "lost-setting" in lost_setting,
        BadGuard = "bad-guard" in bad_guard,
        BadDelay = "bad-delay" in bad_delay,
        MixedTypes = "mixed-types" in mixed_types,
        AssignmentInLog = "assignment-in-log" in assignment_in_log,
        MisspeltMarkup = "misspelt-markup" in misspelt_markup,
        NoInput = "no-input" in no_input,
        NoReceiver = "no-receiver" in no_receiver,
        GameConflict = "game-conflict" in game_conflict,
        PayloadMismatch = "payload-mismatch" in payload_mismatch,
        TwinSender = "twin-sender" in twin_sender,
        HiddenSend = "hidden-send" in hidden_send,
        NotBroadcast = "not-broadcast" in not_broadcast,
        StaleCopy = "stale-copy" in stale_copy,
        UnusedCall = "unused-call" in unused_call,
        NullParameter = "null-parameter" in null_parameter,
        OtherLanguage = "other-language" in other_language,
        ConditionalMember = "conditional-member" in conditional_member,
        BrokenClass = "broken-class" in broken_class,
        NotUtf8 = "not-utf8" in not_utf8,
        WrongNamespace = "wrong-namespace" in wrong_namespace,
        NoActuators = "no-actuators" in no_actuators,
    }
    // Each has its rule beside the code that finds it.
    found_later {
        // By `review`.
        UnknownName = "unknown-name",
        OutsideLanguage = "outside-language",
        CannotExport = "cannot-export",
        NotForMammoth = "not-for-mammoth",
        LooseJexl = "loose-jexl",
        // By `verify`.
        UnreachableState = "unreachable-state",
        TrapState = "trap-state",
        DeadTransition = "dead-transition",
        DeadOutput = "dead-output",
        OutOfRange = "out-of-range",
        Runaway = "runaway",
        PossibleRunaway = "possible-runaway",
        Race = "race",
        Undecided = "undecided",
        // By judging a project's specs and playing its scenarios.
        Spec = "spec",
        Scenario = "scenario",
    }
}

struct Check {
    rule: &'static Rule,
    find: fn(&Program, &mut Findings),
}

/// Errors first, then by rule, then in project order.
pub fn check(program: &Program) -> Vec<Problem> {
    let mut problems = Vec::new();
    for Check { rule, find } in CHECKS {
        find(program, &mut Findings { rule, program, problems: &mut problems });
    }
    problems
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn released_codes_keep_their_spelling() {
        let released = "broken-chart event-interference game-mismatch unsatisfied-call ambiguous-call bad-parameter \
            unsafe-rename lost-setting bad-guard bad-delay assignment-in-log misspelt-markup no-input \
            no-receiver game-conflict payload-mismatch twin-sender hidden-send not-broadcast stale-copy \
            unused-call null-parameter other-language broken-class not-utf8 wrong-namespace no-actuators \
            unknown-name cannot-export not-for-mammoth loose-jexl unreachable-state trap-state dead-transition \
            dead-output runaway possible-runaway undecided spec scenario";
        for name in released.split(' ') {
            let codes: Vec<_> = ProblemCode::ALL.iter().filter(|code| code.name() == name).collect();
            assert_eq!(codes.len(), 1, "{name}");
            assert_eq!(codes[0].to_string(), name);
            assert_eq!(serde_json::json!(codes[0]), name);
        }
    }

    #[test]
    fn each_rule_has_the_code_of_its_line_and_the_errors_come_first() {
        for (check, code) in CHECKS.iter().zip(ProblemCode::ALL) {
            assert_eq!(check.rule.code, *code);
        }
        assert!(CHECKS.is_sorted_by_key(|check| check.rule.severity));
    }
}
