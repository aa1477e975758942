"""Predict a review's stars and votes from its text, with models fitted on the operator's corpus."""
