# What overall risk is judged on. Each claim is checked like a typed one, with {us} and {them} for the two sides.
# A serious one makes the contract risky by itself, unless it binds the other side in the same way.
liability:
  - claim: "{us} must pay liquidated damages or a penalty."
    serious: true
  - claim: "The liability of {us} is unlimited."
    serious: true
  - claim: "{us} has only a sole remedy against {them}."
    serious: true
indemnity:
  - claim: "{us} must indemnify {them}."
termination:
  - claim: "{us} may not terminate if {them} breaches the agreement."
    serious: true
  - claim: "{them} may terminate at any time without cause."
    serious: true
payment:
  - claim: "{them} may change the prices or fees on its own."
    serious: true
  - claim: "{them} may set off or withhold amounts that it owes."
intellectual property:
  - claim: "{us} assigns ownership of intellectual property to {them}."
    serious: true
exclusivity:
  - claim: "{us} must deal exclusively with {them}."
    serious: true
  - claim: "{us} may not compete with {them}."
    serious: true
