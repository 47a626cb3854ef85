import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { arch, release, type, version } from 'node:os';
import { promisify } from 'node:util';
import type { MachineKind } from '../domain/devices/worker-profile.js';

export interface Firmware {
  /** The chassis's, in SMBIOS. */
  readonly assetTag: string;
  /** The maker and the model. */
  readonly product: string;
  readonly underHypervisor: boolean;
}

/** Azure gives every virtual machine this tag. */
const AZURE_ASSET_TAG = '7783-7084-3265-9085-8269-3286-77';
const VIRTUAL = /virtual|vmware|qemu|kvm|xen|bochs|parallels|amazon ec2|compute engine|openstack|nutanix|droplet|hvm/i;
const WINDOWS_QUERY =
  '$c = Get-CimInstance Win32_ComputerSystem; $e = Get-CimInstance Win32_SystemEnclosure; ' +
  "'' + $c.Manufacturer + ' ' + $c.Model; '' + $e.SMBIOSAssetTag";

export function machineOf({ assetTag, product, underHypervisor }: Firmware): MachineKind {
  if (assetTag.trim() === AZURE_ASSET_TAG) return 'AZURE_VM';
  return product.trim() && !underHypervisor && !VIRTUAL.test(product) ? 'PHYSICAL' : 'UNKNOWN';
}

async function linesOf(program: string, ...args: string[]): Promise<string[]> {
  const output = promisify(execFile)(program, args, { timeout: 10_000, windowsHide: true });
  return (await output.catch(() => ({ stdout: '' }))).stdout.split(/\r?\n/);
}

export async function readFirmware(): Promise<Firmware> {
  if (process.platform === 'win32') {
    // Windows runs under its own hypervisor on most laptops, so that says nothing here.
    const [product = '', assetTag = ''] = await linesOf('powershell.exe', '-NoProfile', '-Command', WINDOWS_QUERY);
    return { product, assetTag, underHypervisor: false };
  }
  if (process.platform === 'darwin') {
    const [product = '', guest] = await linesOf('/usr/sbin/sysctl', '-n', 'hw.model', 'kern.hv_vmm_present');
    return { product, assetTag: '', underHypervisor: guest === '1' };
  }
  const read = (path: string): Promise<string> => readFile(path, 'utf8').catch(() => '');
  const dmi = (name: string): Promise<string> => read(`/sys/class/dmi/id/${name}`);
  return {
    assetTag: await dmi('chassis_asset_tag'),
    product: `${await dmi('sys_vendor')} ${await dmi('product_name')}`,
    underHypervisor: /\bhypervisor\b/.test(await read('/proc/cpuinfo')),
  };
}

export function describeSystem(): string {
  const names: Partial<Record<string, string>> = { win32: version(), darwin: 'macOS, Darwin' };
  return `${names[process.platform] ?? type()} ${release()} ${arch()}`.slice(0, 200);
}
