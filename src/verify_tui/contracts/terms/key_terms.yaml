# The lines at the head of a sheet of terms. Those that code can read come first, as they take no time.
name: terms

checks:
  - {id: parties, title: Parties, statement: "Who are the parties to this contract?", value: parties}
  - {id: start, title: Starts, statement: "On what date does this contract take effect?", value: date}
  - {id: end, title: Term ends, statement: "When does the initial term of this contract end?", value: date}
  - {id: renewal, title: Renews for, statement: "For how long does this contract renew or extend?", value: period}
  - {id: notice, title: Renewal notice, statement: "How much notice is needed to stop this contract renewing?", value: period}
  - {id: law, title: Governing law, statement: "Which law governs this contract?", value: law}
  - id: termination
    title: Termination without cause
    clause: A party may terminate without cause, just by giving notice.
    right: termination
  - {id: cap, title: Liability cap, statement: "What is the cap on liability?", value: text}
  - {id: fees, title: Fees, statement: "How much is the price, fee, rent or salary?", value: amount}
