"""How a step about traces is tested. Every figure is found again, by another method than the drafter's."""
