"""The ways of reading a source that can disagree with each other, and the names that a chain shows for them."""

ANALYST = "the analyst"
CHECKER = "the checker"
CODE = "code"
EDITS = "the word model of edits"
PLAN = "the plan"
PRECEDENTS = "the precedents"
PROVISIONS = "the provision reader"
RANKER = "the ranker"
RECOUNT = "code's recount"  # a second evaluator, which starts from the written working
SECOND_READER = "the second reader"
TEXT_SEARCH = "a text search"
