"""The sections of scripts/measure-speed, and what they share."""
