# yaml-language-server: $schema=../../schema/app.schema.json
name: expenses
panels:
  new-claim:
    workflow: expense-approval
    steps:
      - Type "employee@example.com" into "Email", type "expenses" into "Password" and click "Sign in"
      - Click "New claim"
      - step: Click "Submit claim"
        expect: The page shows "Enter an amount above zero"
