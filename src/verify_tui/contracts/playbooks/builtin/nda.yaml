# Non-disclosure agreements. Copy this file to make your own: docs/playbooks.md explains each field.
name: nda

# The words by which a contract names each side. In a mutual NDA we are on neither, and `passes` applies.
sides:
  receiving: [Receiving Party, Recipient, Receiver, Receiving Company]
  disclosing: [Disclosing Party, Discloser, Disclosor, Provider, Owner]

checks:
  - id: marking-required
    statement: Information is confidential only if the discloser marks or identifies it as such.
    passes_for:
      receiving: [supported]
      disclosing: [contradicted, not_addressed]
    severity: medium
    guidance: A discloser loses protection for whatever it forgets to mark. A recipient gains certainty about what it must guard.

  - id: technical-only
    statement: Only technical information counts as confidential.
    passes: [contradicted, not_addressed]
    passes_for:
      receiving: [supported, contradicted, not_addressed]
    severity: medium
    guidance: Prices, customers and plans are usually as sensitive as technology. Ask for a definition that covers them.

  - id: oral-information
    statement: Information given orally can be confidential.
    passes_for:
      disclosing: [supported]
    severity: low
    guidance: Much is disclosed in meetings. Check whether a written summary must follow, and by when.

  - id: limited-use
    statement: The recipient may use confidential information only for the stated purpose.
    passes: [supported]
    passes_for:
      receiving: [supported, contradicted, not_addressed]
    severity: high
    guidance: Without a limit on use, the recipient may exploit what it must merely keep secret.

  - id: share-with-employees
    statement: The recipient may share confidential information with some of its employees.
    passes: [supported]
    passes_for:
      disclosing: [supported, contradicted, not_addressed]
    severity: medium
    guidance: Staff who need to know must be allowed to, or ordinary work is a breach.

  - id: share-with-third-parties
    statement: The recipient may share confidential information with some outsiders, such as advisers, consultants or agents.
    passes_for:
      receiving: [supported]
    severity: medium
    guidance: A recipient needs its lawyers and accountants. A discloser wants them bound by the same duties.

  - id: notice-of-compelled-disclosure
    statement: The recipient must tell the discloser if the law or a court requires it to disclose confidential information.
    passes: [supported]
    passes_for:
      receiving: [supported, contradicted, not_addressed]
    severity: medium
    guidance: Notice lets the discloser seek a protective order first.

  - id: agreement-confidential
    statement: The recipient must keep secret that this agreement or the negotiations exist.
    passes_for:
      disclosing: [supported]
    severity: low
    guidance: This matters when news of the talks could itself do harm.

  - id: no-reverse-engineering
    statement: The recipient must not reverse engineer anything that embodies confidential information.
    passes_for:
      disclosing: [supported]
    severity: medium
    guidance: Ask for this whenever samples, prototypes or software change hands.

  - id: independent-development
    statement: The recipient may independently develop similar information.
    passes: [supported]
    passes_for:
      disclosing: [supported, contradicted, not_addressed]
    severity: high
    guidance: Without this carve-out, the recipient's own research can be attacked as misuse.

  - id: third-party-acquisition
    statement: The recipient may obtain similar information from a third party.
    passes: [supported]
    passes_for:
      disclosing: [supported, contradicted, not_addressed]
    severity: medium
    guidance: What is lawfully received from others should stay free to use.

  - id: no-licence
    statement: The agreement gives the recipient no right or licence in the confidential information.
    passes: [supported]
    passes_for:
      receiving: [supported, contradicted, not_addressed]
    severity: medium
    guidance: Saying so prevents an argument that disclosure implied a licence.

  - id: return-or-destroy
    statement: The recipient must return or destroy confidential information when the agreement ends.
    passes_for:
      disclosing: [supported]
    severity: medium
    guidance: A duty that arises only on request needs someone to remember to ask.

  - id: copies-allowed
    statement: The recipient may copy confidential information in some circumstances.
    passes: [supported, not_addressed]
    passes_for:
      disclosing: [supported, contradicted, not_addressed]
    severity: low
    guidance: A flat ban on copies is broken by the first email or backup.

  - id: no-solicitation
    statement: The recipient must not solicit the discloser's staff or representatives.
    passes: [contradicted, not_addressed]
    passes_for:
      disclosing: [supported, contradicted, not_addressed]
    severity: high
    guidance: This goes beyond secrecy and restricts hiring. Check its length, and whether general advertising is excepted.

  - id: survival
    statement: Some obligations continue after the agreement ends.
    passes: [supported]
    passes_for:
      receiving: [supported, contradicted, not_addressed]
    severity: medium
    guidance: Otherwise ending the agreement may end the secrecy too.

  - id: retention-allowed
    statement: The recipient may keep some confidential information after returning or destroying the rest.
    passes_for:
      receiving: [supported]
    severity: low
    guidance: Backups and legal records often cannot be deleted. Kept copies should stay confidential.
