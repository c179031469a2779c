import type { ReactElement } from 'react';
import { Link, Outlet } from 'react-router';

export function Layout(): ReactElement {
  return (
    <>
      <nav>
        <Link to="/teas">Teas</Link> <Link to="/cart">Cart</Link> <Link to="/login">Account</Link>
      </nav>
      <main>
        <Outlet />
      </main>
    </>
  );
}
