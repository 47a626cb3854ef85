import { Button, Menu } from '@mantine/core';
import { ChevronDown, Download } from 'lucide-react';
import type { ReactNode } from 'react';

export function DownloadMenu({
  label,
  size,
  children,
}: {
  label: string;
  size?: 'xs';
  children: ReactNode;
}): ReactNode {
  return (
    <Menu>
      <Menu.Target>
        <Button
          variant="default"
          size={size}
          leftSection={<Download size={15} />}
          rightSection={<ChevronDown size={14} />}
        >
          {label}
        </Button>
      </Menu.Target>
      <Menu.Dropdown>{children}</Menu.Dropdown>
    </Menu>
  );
}
