# yaml-language-server: $schema=../../schema/workflow.schema.json
name: expense-approval
description: A claim over its category's limit needs a manager's word before it is submitted.
inputs:
  amount: { type: number, min: 1, max: 5000 }
  category: [Travel, Meals]
start: policy
nodes:
  policy:
    http:
      get: /api/policy/{{input.category}}
      mask: [approver.email]
    next: route
  route:
    branch:
      - { when: input.amount > policy.limit, next: approve }
      - { when: input.amount < 10, next: pettyCash }
      - { else: signIn }
  pettyCash:
    human: Pay {{input.amount}} euros from the petty cash
  approve:
    human: Approve {{input.amount}} euros for {{input.category}}?
    choices: [approved, declined]
    next: decision
  decision:
    branch:
      - { when: approve == "approved", next: signIn }
      - { else: explain }
  explain:
    llm: Tell the employee in one line that {{input.amount}} euros is over the limit of {{policy.limit}}.
    example: Your claim is over the limit, and was declined.
    checks: [size(explain) < 200]
  signIn:
    step: Type "employee@example.com" into "Email", type "expenses" into "Password" and click "Sign in"
    expect: The page shows "Signed in as Employee"
    next: fill
  fill:
    step: >-
      Click "New claim", type "From the workflow" into "Description", select "{{input.category}}" from "Category"
      and type "{{input.amount}}" into "Amount"
    next: submit
  submit:
    step: Click "Submit claim"
    expect: The page shows "Claim EC-1004 submitted"
