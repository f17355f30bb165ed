"""Who may use each use case. A new one needs a line here; most need no more than that.

A use case is called with the `examples` in test_permissions.py that its parameters name.
The author wrote the question, and the other author did not.
"""

NOBODY = frozenset()
LEAD = frozenset({"lead"})
"""A lead of this set. A lead of every set may do anything, so the rules leave them out."""
OWN = LEAD | {"author"}
WRITERS = OWN | {"other author"}
VERIFIERS = LEAD | {"reviewer"}
MEMBERS = WRITERS | VERIFIERS
SOLVERS = MEMBERS - {"author"}
ANYBODY = MEMBERS | {"stranger", "lead elsewhere", "deactivated"}
"""These refuse nobody, and a test shows that they tell outsiders nothing."""

RULES = {
    "anchors.cues": {
        OWN: "items_in_cues anchor_video_on clip_for_solvers",
        MEMBERS: "single_sense_warnings",
    },
    "anchors.claims": {
        WRITERS: "open_entry start_from_entry reject_entry release_entry",
        OWN: "change_and_save",
    },
    "anchors.pool": {WRITERS: "add_links add_file list_pool claim_video release_video uses_videos"},
    "anchors.subjects": {WRITERS: "find_subjects", OWN: "choose_subject"},
    "anchors.subject_choices": {WRITERS: "common_choices choice_called"},
    "anchors.subject_pool": {
        LEAD: "add_subjects",
        WRITERS: "count_free_subjects claim_subject list_subjects",
    },
    "anchors.video_preparation": {
        WRITERS: "prepare_video",
        MEMBERS: "prepared_video",
        OWN: "use_subtitles",
    },
    "anchors.seed": {OWN: "anchor_on kind_of"},
    "anchors.resolve": {WRITERS: "resolve", OWN: "items_called"},
    "practice.reading": {MEMBERS: "search_world read_world_page"},
    "practice.walk": {WRITERS: "walk_so_far"},
    "sets.first_steps": {LEAD: "first_steps"},
    "sets.privacy": {LEAD: "list_services limit_services"},
    "team.backups": {NOBODY: "back_up"},
    "checks.bulk": {LEAD: "cases_of request_check check_set check_many cancel progress_of_check"},
    "checks.decisions": {
        LEAD: "waive carry_over",
        OWN | VERIFIERS: "dismiss",
        VERIFIERS: "overrule",
        OWN: "retire",
        MEMBERS: "save_working_copy",
    },
    "checks.forecast": {LEAD: "forecast"},
    "checks.one_model": {OWN: "try_one_member"},
    "coauthor.inbox": {WRITERS: "start_draft", OWN: "deliver"},
    "coauthor.inbox_claims": {
        WRITERS: "list_inbox open_draft opened_draft give_back take_draft reject_draft"
    },
    "questions.moving": {OWN: "move"},
    "checks.pasted_results": {OWN: "paste_reply paste_page"},
    "checks.probes": {OWN: "case_to_probe run_probes resume_probes paste_probe_reply"},
    "coauthor.hardening": {
        OWN: "request_hardening resume_hardening harden_revision hardening_of restore_round "
        "leave_hardening"
    },
    "checks.progress": {MEMBERS: "describe_check_progress"},
    "checks.due_work": {OWN: "run_due resume_due"},
    "team.doctor.diagnosis": {NOBODY: "diagnose reach_graph"},
    "evaluation.due_work": {LEAD: "continue_run"},
    "evaluation.audit": {LEAD: "audit_of next_to_audit give_verdict"},
    "evaluation.findings": {
        LEAD: "findings_of searching_solver request_giving_answers give_answers open_rival"
    },
    "evaluation.grading": {LEAD: "results_of"},
    "evaluation.runs": {
        LEAD: "list_runs new_run questions_to_predict add_predictions progress_of stop_run "
        "reopen_run rename_run hide_run"
    },
    "evaluation.views": {LEAD: "stamp_of standing_of record_trace_exposure"},
    "evidence.discovery": {OWN: "search_for_evidence mentions_elsewhere"},
    "evidence.source_names": {OWN: "names_in_source"},
    "evidence.proposals": {MEMBERS: "proposals_for"},
    "evidence.source_text": {MEMBERS: "open_source_text"},
    "evidence.sources": {
        OWN: "save_page save_upload save_sources archive_publicly",
        MEMBERS: "saved_copy saved_file",
        NOBODY: "capture",
    },
    "exports.deep_research": {LEAD: "export_tasks"},
    "exports.downloads": {LEAD: "prepare_download"},
    "exports.predictions": {LEAD: "load_predictions prediction_columns"},
    "coauthor.proposals": {
        OWN: "request_proposal propose read_proposal take_proposal take_choice leave_choice "
        "leave_proposal proposal_stage"
    },
    "coauthor.writing": {WRITERS: "check_reply"},
    "coauthor.by_hand": {OWN: "copy_brief paste_proposal"},
    "evidence.lookups": {NOBODY: "search_freely statements_about"},
    "outlines.adding": {LEAD: "add_outline"},
    "outlines.compiling": {WRITERS: "compile_outline"},
    "outlines.pasting": {OWN: "start_from_finished"},
    "evidence.graph_facts": {OWN: "follow_statement"},
    "anchors.item_facts": {OWN: "facts_of"},
    "inversion.fact_ranking": {OWN: "ranked_facts"},
    "evidence.source_rechecks": {LEAD: "recheck survey"},
    "inversion.choices": {MEMBERS: "choice_updates"},
    "inversion.funnel": {MEMBERS: "funnel_updates count_again named_items"},
    "inversion.graph_cells": {MEMBERS: "graph_rows"},
    "inversion.problems": {MEMBERS: "funnel_problems offer_clue", OWN: "take_offered_clue"},
    "coauthor.batch_figures": {WRITERS: "show_batch latest_batch figures_of_set dropped_subjects"},
    "coauthor.batches": {WRITERS: "plan_batch", OWN: "request_batch continue_batch"},
    "drafting.adoption": {OWN: "adopt"},
    "drafting.batch_job": {WRITERS: "request_drafts add_due_drafts progress_of_drafts"},
    "drafting.batches": {WRITERS: "fill"},
    "drafting.paths": {WRITERS: "suggest_paths"},
    "drafting.traits": {WRITERS: "suggest prepare"},
    "jobs.jobs": {NOBODY: "run_worker"},
    # These are tried with each job, which is given here by its name.
    "jobs.jobs.enqueue": {
        OWN: "check probe harden batch propose",
        OWN | VERIFIERS: "grid",
        WRITERS: "video drafts",
        LEAD: "set recheck addresses run given reports",
    },
    "jobs.jobs.progress": {
        MEMBERS: "check probe",
        OWN: "harden propose",
        OWN | VERIFIERS: "grid",
        WRITERS: "video drafts batch",
        LEAD: "set recheck addresses run given reports",
    },
    "jobs.jobs.request_stop": {
        OWN: "harden propose",
        OWN | VERIFIERS: "grid",
        WRITERS: "drafts batch",
        LEAD: "recheck addresses given reports",
    },
    "questions.access": {
        MEMBERS: "open_question shown_question open_each read_set authorise authorise_question"
        " scan_question_ahead reindex_stale"
    },
    "questions.comments": {MEMBERS: "recent_comments"},
    "questions.duplicates": {MEMBERS: "warnings_for duplicates_in"},
    "questions.editing": {
        WRITERS: "new_question",
        MEMBERS: "prepare_edit",
        OWN: "read_working_copy change save set_question_text set_answer_text discard revise",
    },
    "questions.fame": {MEMBERS: "look_up_fame_warnings ease_warnings"},
    "questions.undo": {OWN: "undo redo"},
    "questions.lists": {MEMBERS: "find_questions find_ids count_questions"},
    "questions.wording_checks": {MEMBERS: "lint_question"},
    "questions.cached_statistics": {LEAD: "sum_over_set cache_shares"},
    "questions.views": {MEMBERS: "show has_seen history list_questions ids_with_working_copy"},
    "releases.canaries": {LEAD: "canary_for list_canaries", NOBODY: "trace"},
    "releases.differences": {LEAD: "compare"},
    "releases.held_back": {LEAD: "release_outlook held_back_by"},
    "releases.releases": {LEAD: "drafts make_release freeze release list_releases why_held_back"},
    "reports.agreement": {LEAD: "agreement_of"},
    "reports.fact": {
        LEAD: "run_fact fact_totals fact_stamp checked_report checked_reports saved_passages"
    },
    "reports.topic_quotas": {LEAD: "set_topics sorting_of sort_queries allot_quotas"},
    "reports.criteria": {WRITERS: "propose_criteria"},
    "reports.releases": {LEAD: "release_tasks bundle_tasks"},
    "reports.tasks": {
        MEMBERS: "list_tasks",
        WRITERS: "new_task change_task submit_tasks retire_task",
        VERIFIERS: "vote_on_task",
    },
    "reports.importing": {LEAD: "import_report_rows"},
    "reports.race_runs": {LEAD: "leaderboard run_race", MEMBERS: "stamp_of"},
    "reports.human_ratings": {VERIFIERS: "next_to_rate rate", LEAD: "record_unblinding"},
    "reports.scoring_job": {LEAD: "request_scoring score_reports"},
    "review.blind": {
        MEMBERS: "offers count_to_solve next_puzzle",
        ANYBODY: "current_puzzle",
        SOLVERS: "puzzle_video finish judge_attempt",
        LEAD: "record_attempt",
    },
    "review.solver_queue": {LEAD: "short_of_people"},
    "review.passes": {
        LEAD: "start_pass pass_reports",
        MEMBERS: "to_recheck",
        VERIFIERS: "open_in_pass add_citation conclude",
    },
    "review.answer_tests": {VERIFIERS: "run_answer_test"},
    "review.rivals": {MEMBERS: "raise_rival", OWN | VERIFIERS: "rule_out"},
    "review.grid.cells": {OWN | VERIFIERS: "open_grid add_contender mark_cell say_where_it_leads"},
    "review.grid.model_fill": {OWN | VERIFIERS: "request_fill fill_progress fill_grid"},
    "review.grid.searching": {OWN | VERIFIERS: "search_for_cell open_page"},
    "review.rounds": {LEAD: "close_round"},
    "review.studies": {LEAD: "start_study study_reports judge_study"},
    "review.study_grading": {
        LEAD: "reveal_study",
        MEMBERS: "count_to_grade",
        VERIFIERS: "next_to_grade grade_answer study_verdicts",
    },
    "review.verification": {OWN: "submit", VERIFIERS: "vote record_hunt tick"},
    "review.verifier_queue": {MEMBERS: "open_review to_verify count_to_verify"},
    "team.accounts": {LEAD: "list_members invite set_active remove_role"},
    "sets.imported_sources": {
        LEAD: "drafts_with_unsaved_addresses save_addresses save_addresses_or_raise"
    },
    "sets.bulk_actions": {LEAD: "people_who_may hand_over ask_to_verify retire_many"},
    "team.audit": {LEAD: "audit_log"},
    "sets.imported_records": {LEAD: "unaccepted_records accept_history"},
    "sets.importing": {LEAD: "import_questions"},
    "team.members": {LEAD: "add_person", ANYBODY: "abilities"},
    "sets.lost_passes": {LEAD: "lost_passes dismiss_lost_passes", ANYBODY: "count_lost_passes"},
    "sets.progress": {LEAD: "why_held waiting people_figures"},
    "sets.delivery": {LEAD: "delivery_of falls_by_check"},
    "sets.difficulty": {MEMBERS: "difficulties"},
    "sets.upkeep": {MEMBERS: "backlog_of"},
    "sets.quotas": {LEAD: "set_quotas drop_unused_topics"},
    "sets.sets": {
        NOBODY: "create_set",
        LEAD: "change_protocol set_guidelines",
        MEMBERS: "what_is_lacking require_questions",
        ANYBODY: "list_sets",
    },
    "team.setup": {NOBODY: "configure set_contact use_graph add_to_corpus"},
    "team.model_setup": {
        NOBODY: "add_model set_mode set_judge set_thinking set_images set_prices remove_model "
        "set_co_author"
    },
}
