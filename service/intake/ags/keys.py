"""A specimen's keys as its file spells them, so that results can be joined back to its sample."""

from collections import defaultdict
from functools import cached_property

from service.ground.investigation import depth_text
from service.intake.ags.groups import Groups
from service.intake.ags.headings import SAMPLE_KEY, SPECIMEN_KEY
from service.intake.ags.rows import AgsRow
from service.intake.ags.specimens import SampleKey, Specimen, specimen_key
from service.text import storable

_A_SAMPLE_M = 0.45
_COMPARED = 50  # bounds the work on a file with thousands of samples at one depth

Listed = tuple[SampleKey, AgsRow]


class SampleList:
    """The SAMP group, whose keys are the ones that a database holds."""

    def __init__(self, groups: Groups) -> None:
        self._groups = groups
        self._spelled = groups.distinct("SAMP", SAMPLE_KEY)

    def keys_of(self, specimen: Specimen) -> dict[str, str]:
        """Depths are in metres. A test in situ has only its hole."""
        row = specimen.row
        keys = _keys(row)
        is_listed = tuple([keys.get(heading, "") for heading in SAMPLE_KEY]) in self._spelled
        if is_listed or "SAMP_TOP" not in keys or not (listed := self._find(specimen)):
            return keys
        return _keys(listed) | {name: keys[name] for name in keys if name not in SAMPLE_KEY}

    def _find(self, specimen: Specimen) -> AgsRow | None:
        """AGS3's tests lack the SAMP_ID that its samples have, and a reference may be mistyped."""
        own = specimen.key.sample
        around = (self._by_metre.get((own.hole, int(own.top) + step), []) for step in (-1, 0, 1))
        near = [each for listed in around for each in listed[:_COMPARED]]
        near = [(key, row) for key, row in near if own.id in ("", key.id) or not key.id]
        if same := [row for key, row in near if key[:4] == own[:4]]:
            return same[0] if len(same) == 1 else None
        likely = [(key, row) for key, row in near if _may_be(own, key)]
        if len(likely) != 1:
            return None
        key, row = likely[0]
        reason = f"SAMP does not list {own.label}. Its results take the keys of {key.label}."
        specimen.row.report("note", storable(reason))
        return row

    @cached_property
    def _by_metre(self) -> dict[tuple[str, int], list[Listed]]:
        listed: dict[tuple[str, int], list[Listed]] = defaultdict(list)
        for row in self._groups["SAMP"]:
            if row.text("SAMP_TOP") and (key := specimen_key(row)):
                listed[key.sample.hole, int(key.sample.top)].append((key.sample, row))
        return listed


def _may_be(own: SampleKey, listed: SampleKey) -> bool:
    """Either its reference is wrong, or its top is a little out. UF is a U that was short."""
    is_near = abs(own.top - listed.top) <= _A_SAMPLE_M and own.reference in ("", listed.reference)
    return listed.type.startswith(own.type) and (own.top == listed.top or is_near)


def _keys(row: AgsRow) -> dict[str, str]:
    texts = zip(SPECIMEN_KEY, row.key_texts(), strict=True)
    keys = {heading: storable(text) for heading, text in texts if text}
    for heading in ("SAMP_TOP", "SPEC_DPTH"):
        is_plain = heading not in keys or ("," not in keys[heading] and row.factor(heading) == 1)
        if not is_plain and (depth := row.number(heading, "depth_m")) is not None:
            keys[heading] = depth_text(depth)
    return keys
