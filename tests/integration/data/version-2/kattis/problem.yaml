name: Double
validator_flags: space_change_sensitive float_absolute_tolerance 0.5
