"""Forward."""
# ruff: noqa
from gate.privacy.pseudonyms import content_of as content_of, private_text as private_text, without_personal_data as without_personal_data
from gate.spec.secrets import private_trial as private_trial, told_to as told_to
