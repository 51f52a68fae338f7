"""Testing steps about contracts. Nothing here imports a plan, and no witness tests what it proposed."""

from .grounds import ContractGrounds

__all__ = ["ContractGrounds"]
