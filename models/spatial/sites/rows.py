"""A complaint's sites, one for each place that it names, on the body map."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from msgspec.structs import replace

from ...phrase import Node
from ...text.body_map import FIGURATIVE, part_named, wholes
from ...text.sides import Side, joined
from ..records import Mention, Site
from .roles import Edge

MOST_SITES = 64
"""Of one phrase. Chains of coordinated sites share their branches, and written out they would double at every level."""
_SIDES_ALONE = frozenset(
    {"left", "right", "side", "sides", "sided", "one", "ones", "other", "both", "the", "and", "l", "r"}
)

Chain = tuple[Edge, ...]


def sites_of(complaint: int, mentions: Sequence[Mention], below: Mapping[int, Sequence[Edge]]) -> tuple[Site, ...]:
    """`below` has the edges from each mention."""
    own = mentions[complaint]
    own_part = part_named(own.node.text)
    if complaint not in below:
        return (_own_site(complaint, own_part, own.laterality),) if own_part else ()
    sites = _completed([_site(chain, mentions) for chain in islice(_chains(complaint, below), MOST_SITES)], own_part)
    if own.laterality:  # "knee pain b/l"
        sites = [_on_side(site, own.laterality) if site.role == "at" else site for site in sites]
    placed = [site for site in sites if site.role == "at"]
    if own_part and not any(site.body_part for site in placed):
        side = own.laterality or joined(site.laterality for site in placed)
        sites.insert(0, _own_site(complaint, own_part, side))
    return tuple({(site.role, site.text, site.indicator, site.laterality): site for site in sites}.values())


def _own_site(complaint: int, part: str, side: Side | None) -> Site:
    """The head of "headache"."""
    node = Node(part, "anatomy", side)
    return Site(mention=complaint, role="at", text=part, indicator=None, laterality=side, body_part=part, node=node)


def _completed(sites: Sequence[Site], own_part: str | None) -> list[Site]:
    """The sites with the part or the side that each leaves to the one before it."""
    done: list[Site] = []
    for site in sites:
        before = done[-1] if done else None
        if not site.body_part and _SIDES_ALONE.issuperset(site.text.lower().split()):
            if before and site.laterality and (before.role, before.laterality) == (site.role, None):
                done[-1] = _on_side(before, site.laterality)  # "knee pain on the left"
                continue
            # "In my left knee but not the right", "a headache on the left side"
            site = _of_part(site, before.body_part if before else own_part)
        elif before and before.laterality and site.role == "radiates_to" and _of_one_limb(before, site):
            site = _on_side(site, before.laterality)  # "from my left hip down to my knee"
        done.append(site)
    return done


def _of_one_limb(one: Site, other: Site) -> bool:
    regions = {site.body_part and wholes(site.body_part)[-1] for site in (one, other)}
    return regions in ({"upper limb"}, {"lower limb"}) and one.body_part != other.body_part


def _chains(mention: int, below: Mapping[int, Sequence[Edge]]) -> Iterator[Chain]:
    """Each way down from a mention: "to the back of my head and neck" has two."""
    paths: list[Chain] = [(edge,) for edge in reversed(below.get(mention, ()))]
    while paths:
        chain = paths.pop()
        further = below.get(chain[-1].landmark, ()) if len(chain) < MOST_SITES else ()
        paths += [(*chain, edge) for edge in reversed(further)]
        if not further:
            yield chain


def _site(chain: Chain, mentions: Sequence[Mention]) -> Site:
    links = [mentions[edge.landmark] for edge in chain]
    parts = [part_named(link.node.text) for link in links]
    # The first that names a part is the finest: "the thumb of my left hand", but not "the back of my hand".
    literal = (at for at, part in enumerate(parts) if part and (part not in FIGURATIVE or not any(parts[at + 1 :])))
    named = next(literal, len(chain) - 1)
    node, text = links[-1].node, links[-1].node.text
    for edge, link in zip(chain[:0:-1], links[-2::-1]):
        node = replace(link.node, sites=(replace(node, indicator=edge.indicator),))
        text = f"{link.node.text} {edge.indicator or 'of'} {text}"
    # "The left side of my right knee" is on the right.
    side: Side | None = next((link.laterality for link in reversed(links) if link.laterality), None)
    return Site(
        mention=chain[named].landmark,
        role=chain[-1].role,
        text=text,
        indicator=chain[0].indicator,
        laterality=side,
        body_part=parts[named],
        node=node,
    )


def _of_part(site: Site, part: str | None) -> Site:
    return site._replace(body_part=part, node=Node(part, "anatomy", site.laterality)) if part else site


def _on_side(site: Site, side: Side) -> Site:
    return site if site.laterality else site._replace(laterality=side, node=replace(site.node, laterality=side))
