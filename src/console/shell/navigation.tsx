import { Avatar, Menu, Tooltip, UnstyledButton, useMantineColorScheme, VisuallyHidden } from '@mantine/core';
import { Check, LogOut } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { ReviewCountDocument } from '../api/generated.js';
import { useApi, useViewer } from '../api/hooks.js';
import { words } from '../ui/format.js';
import { useDeed } from '../ui/forms.js';
import logo from '../ui/logo.svg';
import type { PageEntry } from './pages.js';
import { signOut } from './session.js';

const SCHEMES = { auto: 'As the system', light: 'Light', dark: 'Dark' };

function Account(): ReactNode {
  const { member, roles } = useViewer();
  const { colorScheme, setColorScheme } = useMantineColorScheme();
  const [leave] = useDeed(signOut);
  return (
    <Menu position="right-end" width={200}>
      <Menu.Target>
        <UnstyledButton className="nav-item account">
          <Avatar name={member.name} size={26} color="indigo" variant="filled" aria-hidden />
          <VisuallyHidden>Account of </VisuallyHidden>
          <span className="nav-label">
            <b>{member.name}</b>
            <span className="muted small">{roles.map(words).join(', ')}</span>
          </span>
        </UnstyledButton>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>Appearance</Menu.Label>
        {(['auto', 'light', 'dark'] as const).map((scheme) => (
          <Menu.Item
            key={scheme}
            onClick={() => setColorScheme(scheme)}
            rightSection={scheme === colorScheme && <Check size={14} />}
          >
            {SCHEMES[scheme]}
          </Menu.Item>
        ))}
        <Menu.Divider />
        <Menu.Item leftSection={<LogOut size={14} />} onClick={() => leave()}>
          Sign out
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}

export function Navigation({ pages, narrow }: { pages: readonly PageEntry[]; narrow: boolean }): ReactNode {
  const { workspace } = useViewer();
  const [location] = useLocation();
  const waiting = useApi(ReviewCountDocument, {}, { live: true }).data?.reviewQueue.totalCount ?? 0;
  const links = pages.flatMap(({ path, link }) => (link ? [{ section: path.split('/')[1], link }] : []));
  return (
    <nav className="nav" aria-label="Main" data-narrow={narrow || undefined}>
      <div className="nav-item brand">
        <img src={logo} alt="" width={26} height={26} />
        <span className="nav-label">
          <b>Testimony</b>
          <span className="muted small">{workspace.name}</span>
        </span>
      </div>
      {links.map(({ section, link: [group, label, Icon] }, at) => (
        <Fragment key={label}>
          {group && group !== links[at - 1]?.link[0] && (
            <div className="nav-group eyebrow">
              <span className="nav-label">{group}</span>
            </div>
          )}
          <Tooltip label={label} position="right" disabled={!narrow}>
            <Link
              href={`/${section}`}
              className="nav-item"
              aria-current={location.split('/')[1] === section ? 'page' : undefined}
            >
              <Icon size={17} />
              <span className="nav-label">{label}</span>
              {section === 'review' && waiting > 0 && (
                <span className="nav-count figure">{waiting > 999 ? '999+' : waiting}</span>
              )}
            </Link>
          </Tooltip>
        </Fragment>
      ))}
      <Account />
    </nav>
  );
}
