"""Whether a complaint is denied, only supposed, someone else's, over, or current."""

from .model import STATUSES, Statuses, StatusModel

__all__ = ["STATUSES", "StatusModel", "Statuses"]
