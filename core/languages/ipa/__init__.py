"""The IPA with no language's rules: each symbol has its chart value."""
