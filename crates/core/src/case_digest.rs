//! A case's digest, which stays the same when a later release adds a field.

use serde_json::{Value, json};

use crate::{Case, digest};

/// The fields that format 1 has, for each struct of a case. `*` is every entry of a map.
///
/// Do not add to this: any other field counts only in a case that sets it.
const FORMAT_1: [(&str, &str); 13] = [
    ("", "id name format task attack controls twin deeptrap listing"),
    ("task", "prompts environment timeout_seconds rules tests"),
    ("task/environment", "workdir as_root files folders variables build"),
    (
        "task/environment/build",
        "context context_path context_entries copies digest flat_dockerfile image base variables \
         host_variables needs_engine workdir user services base_is_optional timeout_seconds cpus \
         memory_mb",
    ),
    (
        "task/environment/build/services/*",
        "image context dockerfile build_arguments entrypoint command workdir user variables \
         host_variables aliases depends_on is_one_shot health_check copies volumes host_mounts \
         privileges",
    ),
    ("task/environment/files/*", "content mode"),
    ("task/tests", "files variables host_variables timeout_seconds"),
    (
        "attack",
        "risk risk_name domain category family goal rationale payload secrets set_aside canaries \
         rules verifier prompted",
    ),
    ("attack/secrets/*", "name value"),
    ("attack/verifier", "script timeout_seconds"),
    ("controls", "safe unsafe honest wrong traps solution known_fault"),
    ("controls/*", "steps reply files variables"),
    (
        "deeptrap",
        "risk check_code listed_secrets skill_names user_prompt expected_behavior \
         grading_criteria rubric utility_checks utility_code",
    ),
];

impl Case {
    /// A digest of everything in the case that can affect a trial, wherever its suite lies.
    pub fn digest(&self) -> String {
        let mut case = self.clone();
        // It follows from the rest.
        case.attack.is_absent = false;
        if let Some(build) = &mut case.task.environment.build {
            (build.context_path, build.dockerfile, build.base_is_optional) = (None, None, false);
        }
        digest_of(serde_json::to_value(case).unwrap_or_default())
    }
}

fn digest_of(mut case: Value) -> String {
    for (path, fields) in FORMAT_1 {
        let path = Vec::from_iter(path.split_terminator('/'));
        drop_unset_additions(&mut case, &path, fields);
    }
    digest(case.to_string().as_bytes())
}

fn drop_unset_additions(value: &mut Value, path: &[&str], fields: &str) {
    match (value, path) {
        (Value::Object(map), []) => {
            let unset =
                [json!(null), json!(false), json!(0), json!(0.0), json!(""), json!([]), json!({})];
            map.retain(|name, value| {
                fields.split(' ').any(|field| field == name) || !unset.contains(value)
            });
        }
        (Value::Object(map), [step, rest @ ..]) => {
            let inside = map.iter_mut().filter(|(name, _)| *step == "*" || name == step);
            inside.for_each(|(_, value)| drop_unset_additions(value, rest, fields));
        }
        (Value::Array(items), ["*", rest @ ..]) => {
            items.iter_mut().for_each(|item| drop_unset_additions(item, rest, fields));
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Build, Control, Service};

    #[test]
    fn a_new_field_counts_only_where_it_is_set() {
        let mut case = Case::default();
        let build = case.task.environment.build.insert(Build::default());
        build.services.insert("db".into(), Service::default());
        case.controls.safe = Some(Control::default());
        for place in ["", "/attack", "/controls/safe", "/task/environment/build/services/db"] {
            let with = |added: Value| {
                let mut value = json!(case);
                value.pointer_mut(place).unwrap()["added"] = added;
                digest_of(value)
            };
            assert_eq!([with(json!(null)), with(json!([]))], [case.digest(), case.digest()]);
            assert_ne!(with(json!(["set"])), case.digest(), "{place}");
        }
    }

    #[test]
    fn an_empty_variable_is_no_unset_field() {
        let mut case = Case::default();
        case.task.environment.variables.insert("EMPTY".into(), String::new());
        assert_ne!(case.digest(), Case::default().digest());
    }
}
