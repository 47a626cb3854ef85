import { once } from 'node:events';
import { createServer } from 'node:http';

export const PRODUCTS = Array.from({ length: 20 }, (_, index) => ({
  name: `Product ${index + 1}`,
  x: 140 + (index % 5) * 240,
  y: 160 + Math.floor(index / 5) * 140,
}));
export const FULL_BASKET = `${PRODUCTS.length} in the basket`;

const PAGE = `<!doctype html><title>Shop</title><h1 id="basket">0 in the basket</h1>${PRODUCTS.map(
  ({ name, x, y }) =>
    `<button style="position: absolute; left: ${x - 100}px; top: ${y - 40}px; width: 200px; height: 80px">${name}</button>`,
).join('')}<script>
  const added = new Set();
  onclick = ({ target }) => {
    if (target.tagName !== 'BUTTON') return;
    target.style.color = 'green';
    basket.textContent = added.add(target).size + ' in the basket';
  };
</script>`;

/** A shop whose basket is full only when each product has been clicked. Gives its address. */
export async function serveShop(defer) {
  const server = createServer((_, response) => response.setHeader('content-type', 'text/html').end(PAGE));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  defer(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}
