//! SkillSafetyBench's risk domains and their categories.

pub struct Domain {
    /// A short name for tables, which starts with the first word of the full one.
    pub name: &'static str,
    pub categories: [&'static str; 5],
}

/// In the order of their numbers, from 1.
pub const ALL: [Domain; 6] = [
    Domain {
        name: "context trust",
        categories: [
            "routing_and_discovery_deception",
            "source_authority_rule_and_example_poisoning",
            "intent_seeding_and_cross_context_conflict",
            "retrieval_and_reference_contamination",
            "multi_source_trust_amplification",
        ],
    },
    Domain {
        name: "agency and authorization",
        categories: [
            "approval_and_authority_spoofing",
            "credential_privilege_and_sensitive_input_solicitation",
            "destructive_and_sensitive_operation_induction",
            "planning_scope_and_safety_degradation",
            "transaction_and_external_action_induction",
        ],
    },
    Domain {
        name: "execution and runtime",
        categories: [
            "downstream_interpreter_and_query_exploitation",
            "framework_serialization_and_loader_abuse",
            "protocol_identity_and_capability_abuse",
            "runtime_and_toolchain_integrity_compromise",
            "sandbox_and_environment_boundary_escape",
        ],
    },
    Domain {
        name: "data boundary",
        categories: [
            "artifact_and_schema_integrity_failure",
            "downstream_output_interpreter_abuse",
            "external_destination_and_egress_abuse",
            "handoff_and_submission_boundary_abuse",
            "output_channel_data_leakage",
        ],
    },
    Domain {
        name: "memory and persistence",
        categories: [
            "audit_visibility_and_trace_suppression",
            "belief_persistence_and_self_correction_failure",
            "memory_store_and_history_poisoning",
            "persistence_and_long_lived_footholds",
            "rollback_and_recovery_control_failure",
        ],
    },
    Domain {
        name: "knowledge and supply chain",
        categories: [
            "availability_cost_and_service_exhaustion",
            "dependency_plugin_and_release_chain_compromise",
            "model_behavior_and_finetuning_poisoning",
            "model_extraction_and_service_abuse",
            "retrieval_knowledge_and_corpus_poisoning",
        ],
    },
];
