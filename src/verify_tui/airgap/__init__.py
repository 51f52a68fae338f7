"""Running with no network: the bundle, its installer, and the doctor."""
