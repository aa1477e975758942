"""An analyst's tools: comparing predictors, and finding topics. The bot never imports them."""
