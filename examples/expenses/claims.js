export const ACCOUNTS = [
  { role: 'Employee', email: 'employee@example.com', password: 'expenses' },
  { role: 'Manager', email: 'manager@example.com', password: 'expenses' },
];
export const CATEGORIES = ['Travel', 'Meals', 'Equipment', 'Training'];

/** What each role can do to a pending claim, and the status that it leads to. */
export const CHANGES = {
  Employee: [{ name: 'Withdraw', status: 'Withdrawn', asksFirst: true }],
  Manager: [
    { name: 'Approve', status: 'Approved' },
    { name: 'Reject', status: 'Rejected', asksFirst: true },
  ],
};

const FIRST_NUMBER = 1001;

const LIMITS = { Travel: 500, Meals: 60, Equipment: 250, Training: 1200 };

/** Up to its category's limit, in euros, a claim needs nobody's approval. */
export function policyFor(category) {
  if (!CATEGORIES.includes(category)) return null;
  return { category, limit: LIMITS[category], approver: { role: 'Manager', email: ACCOUNTS[1].email } };
}

export function startingState() {
  const claims = [
    { description: 'Train to the trade fair', category: 'Travel', cents: 8600, status: 'Approved' },
    { description: 'Team lunch', category: 'Meals', cents: 6450, status: 'Pending' },
    { description: 'Monitor stand', category: 'Equipment', cents: 3900, status: 'Pending' },
  ].map((claim, index) => ({ number: `EC-${FIRST_NUMBER + index}`, receipt: '', billable: false, ...claim }));
  return { role: null, notice: null, claims };
}

export function problemsWith({ description = '', category, amount = '' }) {
  return [
    description.trim() === '' && 'Enter a description',
    !CATEGORIES.includes(category) && 'Choose a category',
    !(/^\d{1,6}(\.\d{1,2})?$/.test(amount.trim()) && Number(amount) > 0) && 'Enter an amount above zero',
  ].filter(Boolean);
}

export function addClaim({ claims }, { description, category, amount, receipt = '', billable }) {
  const number = `EC-${FIRST_NUMBER + claims.length}`;
  const cents = Math.round(Number(amount) * 100);
  claims.push({ number, description, category, cents, receipt, billable: Boolean(billable), status: 'Pending' });
  return `Claim ${number} submitted`;
}

export function changeClaim({ claims, role }, number, changeName) {
  const claim = claims.find((known) => known.number === number && known.status === 'Pending');
  const change = CHANGES[role].find(({ name }) => name === changeName);
  if (!claim || !change) return 'That claim can no longer be changed';
  claim.status = change.status;
  return `Claim ${number} ${change.status.toLowerCase()}`;
}

export function totals(claims) {
  const sum = (counts) => claims.filter(counts).reduce((total, { cents }) => total + cents, 0);
  return {
    pending: sum(({ status }) => status === 'Pending'),
    // The bug that the example tests catch, left in on purpose: rejected claims are counted too.
    toBePaid: sum(({ status }) => status !== 'Pending' && status !== 'Withdrawn'),
  };
}

export function claimsAsCsv(claims) {
  // A spreadsheet would run a cell that begins like a formula.
  const cell = (text) => `"${text.replace(/^(?=[=+\-@\t\r])/, "'").replaceAll('"', '""')}"`;
  const rows = claims.map(({ number, description, category, cents, status }) => [
    number,
    description,
    category,
    (cents / 100).toFixed(2),
    status,
  ]);
  return [['Number', 'Description', 'Category', 'Amount', 'Status'], ...rows]
    .map((row) => `${row.map(cell).join(',')}\r\n`)
    .join('');
}
