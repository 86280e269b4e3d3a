"""Where a complaint is, where it radiates to, and where it is said not to be."""

from .exceptions import with_exceptions
from .roles import Edge, with_roles
from .rows import sites_of

__all__ = ["Edge", "sites_of", "with_exceptions", "with_roles"]
