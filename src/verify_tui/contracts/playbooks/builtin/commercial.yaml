# Commercial contracts. Copy this file to make your own: docs/playbooks.md explains each field.
# Clauses that usually need a lawyer's attention fail when they are present. Adjust `passes` to your own policy.
name: commercial

checks:
  - id: document-name
    statement: What is the title of this contract?
    value: title
    severity: low
    guidance: Check that the title fits what the contract does.

  - id: parties
    statement: Who are the parties to this contract?
    value: parties
    passes: [supported]
    severity: high
    guidance: Check each legal name against the company register.

  - id: agreement-date
    statement: On what date was this contract made?
    value: date
    passes: [supported]
    severity: low
    guidance: An undated contract makes every period in it harder to prove.

  - id: effective-date
    statement: On what date does this contract take effect?
    value: date
    severity: low
    guidance: Terms and renewals usually count from this date.

  - id: expiration-date
    statement: When does the initial term of this contract end?
    value: date
    severity: medium
    guidance: Put it in the diary, with the last day for notice.

  - id: renewal-term
    statement: For how long does this contract renew or extend?
    value: period
    severity: medium
    guidance: A long automatic renewal turns a missed notice into a large cost.

  - id: notice-period-to-terminate-renewal
    statement: How much notice is needed to stop this contract renewing?
    value: period
    severity: medium
    guidance: Count back from the end of the term, and allow for how notice must be served.

  - id: governing-law
    statement: Which law governs this contract?
    value: law
    passes: [supported]
    severity: high
    guidance: The governing law decides what every other clause means. It need not match the seat of arbitration.

  - id: most-favored-nation
    clause: A party is promised terms at least as good as any third party gets.
    passes: [not_addressed]
    severity: high
    guidance: It ties future pricing to this deal and is hard to monitor.

  - id: competitive-restriction-exception
    clause: There is an exception to a non-compete, exclusivity or non-solicitation restriction.
    severity: low
    guidance: Read it with the restriction that it relaxes.

  - id: non-compete
    clause: A party is restricted from competing, or from operating in some market or territory.
    passes: [not_addressed]
    severity: high
    guidance: Check the field, territory and length, and whether affiliates are bound.

  - id: exclusivity
    clause: A party must deal exclusively with the other, or grants it exclusive rights.
    passes: [not_addressed]
    severity: high
    guidance: Check what is exclusive, where, and whether minimum sales keep it so.

  - id: no-solicit-of-customers
    clause: A party must not solicit the other's customers or business partners.
    passes: [not_addressed]
    severity: medium
    guidance: Check that existing customers are excepted.

  - id: no-solicit-of-employees
    clause: A party must not solicit or hire the other's employees or contractors.
    passes: [not_addressed]
    severity: medium
    guidance: Check that general advertising is excepted.

  - id: non-disparagement
    clause: A party must not disparage the other or harm its reputation.
    severity: low
    guidance: Check that truthful and legally required statements are allowed.

  - id: termination-for-convenience
    clause: A party may terminate without cause, just by giving notice.
    right: termination
    severity: high
    guidance: Check who may leave, on what notice and at what cost.

  - id: rofr-rofo-rofn
    clause: A party has a right of first refusal, first offer or first negotiation.
    passes: [not_addressed]
    severity: high
    guidance: It can delay or deter a later deal with someone else.

  - id: change-of-control
    clause: A merger or change of control of a party needs consent or notice, or allows termination.
    right: change-of-control
    passes: [not_addressed]
    severity: high
    guidance: It can give the other side a say in a sale of the business.

  - id: anti-assignment
    clause: Assigning this contract needs the other party's consent or notice, or is forbidden.
    right: assignment
    severity: medium
    guidance: Check for an exception for affiliates and for a sale of the business.

  - id: revenue-profit-sharing
    clause: A party must share revenue or profit with the other.
    severity: medium
    guidance: Check how the base is defined and what may be deducted.

  - id: price-restrictions
    clause: A party is restricted from raising or lowering its prices.
    passes: [not_addressed]
    severity: medium
    guidance: Check for indexation, and for competition law if resale prices are fixed.

  - id: minimum-commitment
    clause: A party must buy, sell or pay a minimum amount.
    passes: [not_addressed]
    severity: high
    guidance: Check what follows a shortfall.

  - id: volume-restriction
    clause: Use or volume above a threshold is limited, costs more or needs consent.
    passes: [not_addressed]
    severity: medium
    guidance: Compare the threshold with expected use.

  - id: ip-ownership-assignment
    clause: Intellectual property that one party creates becomes the other party's property.
    severity: high
    guidance: Check that what each side owned before is carved out.

  - id: joint-ip-ownership
    clause: The parties own some intellectual property jointly.
    passes: [not_addressed]
    severity: high
    guidance: What a joint owner may do alone differs from country to country.

  - id: license-grant
    clause: One party grants the other a licence.
    severity: medium
    guidance: Check the scope, territory and length.

  - id: non-transferable-license
    clause: A licence cannot be freely transferred to a third party.
    severity: low
    guidance: It may not survive a restructuring.

  - id: affiliate-license-licensor
    clause: A licence is granted by the licensor's affiliates or covers their intellectual property.
    passes: [not_addressed]
    severity: medium
    guidance: It may reach the rights of a future parent company.

  - id: affiliate-license-licensee
    clause: A licence extends to the licensee's affiliates.
    severity: low
    guidance: Check how affiliates are defined, and who answers for them.

  - id: unlimited-all-you-can-eat-license
    clause: A licence allows unlimited or enterprise-wide use.
    severity: medium
    guidance: Growth or a takeover can multiply the use at no extra fee.

  - id: irrevocable-or-perpetual-license
    clause: A licence is irrevocable or perpetual.
    severity: high
    guidance: It may outlast termination, even for non-payment.

  - id: source-code-escrow
    clause: Source code must be deposited in escrow.
    severity: medium
    guidance: Check what triggers a release.

  - id: post-termination-services
    clause: A party has duties after termination, such as transition help, a sell-off period or final payments.
    severity: medium
    guidance: Check how long they last and who pays.

  - id: audit-rights
    clause: A party may audit or inspect the other's books, records or premises.
    severity: low
    guidance: Check the notice, the frequency and who pays.

  - id: uncapped-liability
    clause: Some liability is unlimited or is excepted from the limits on liability.
    passes: [not_addressed]
    severity: high
    guidance: Check which breaches are uncapped, and whether that is mutual.

  - id: cap-on-liability
    clause: Liability is capped or limited in amount, kind of loss or time to claim.
    passes: [supported]
    severity: high
    guidance: Compare the cap with the contract's value and the insurance.

  - id: liquidated-damages
    clause: A fixed sum or fee is payable on breach or termination.
    passes: [not_addressed]
    severity: high
    guidance: Work out the worst case, and check that it is not a penalty.

  - id: warranty-duration
    clause: A warranty against defects lasts for a stated period.
    severity: low
    guidance: Check when the period starts.

  - id: insurance
    clause: A party must maintain insurance.
    severity: low
    guidance: Compare the required cover with the policies held.

  - id: covenant-not-to-sue
    clause: A party must not contest the other's intellectual property or bring certain claims against it.
    passes: [not_addressed]
    severity: medium
    guidance: It may give up defences as well as claims.

  - id: third-party-beneficiary
    clause: Someone who is not a party can enforce this contract as a beneficiary.
    passes: [not_addressed]
    severity: low
    guidance: Their consent may be needed to vary it.
