"""Choosing the public part of a release."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Set

from authoring.rules.gate.keys import digest
from authoring.rules.statistics import apportion


def choose_public(
    strata: Mapping[str, tuple[str, str]],
    share: float,
    known: Set[str],
    private: Set[str] = frozenset(),
) -> set[str]:
    """Return the ids of the questions to publish, which make up `share` of the release.

    `strata` gives each question's topic and tier. The share is apportioned to topics, and then
    within each topic to its tiers. The ids in `known` were published before, and stay public.
    Publishing cannot be undone, so once the share is full nothing is added for balance, and the ids
    that were `private` before are chosen last.
    """
    topics: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for id_, (topic, tier) in strata.items():
        topics[topic][tier].append(id_)
    public, total = {id_ for id_ in strata if id_ in known}, round(share * len(strata))
    sizes, candidates = Counter(topic for topic, _ in strata.values()), []
    for topic, wanted in apportion(sizes, total).items():
        tiers = topics[topic]
        for tier, count in apportion({t: len(ids) for t, ids in tiers.items()}, wanted).items():
            ranked = sorted(tiers[tier], key=lambda i: (i not in known, i in private, digest(i)))
            candidates += [
                (id_ in private, place / count, id_)  # the emptiest stratum first
                for place, id_ in enumerate(ranked[:count])
                if id_ not in known
            ]
    return public | {id_ for *_, id_ in sorted(candidates)[: max(total - len(public), 0)]}
