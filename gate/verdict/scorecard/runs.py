"""Forward."""
# ruff: noqa
from gate.verdict.scorecard.build import Form as Form, common_cases as common_cases, forms_in as forms_in, variant_of as variant_of
