"""Rules first, then the judge, then a person: whose grade stands, and when it waits."""

from schemas.records import Grade


def needs_judge(grade: Grade, *, is_final: bool) -> bool:
    """Say whether a judge could change this grade by the rules.

    Words that look unrelated may be the same answer, so only a final `incorrect` is beyond doubt.
    """
    return grade != "correct" and not is_final


def grade_until_judged(grade: Grade, *, is_final: bool, has_judge: bool) -> Grade:
    """Return the grade that counts while the rules are the only ones to have given one."""
    return "unsure" if has_judge and needs_judge(grade, is_final=is_final) else grade
