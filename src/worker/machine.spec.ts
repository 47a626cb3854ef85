import { describe, expect, it } from '@jest/globals';
import { machineOf } from './machine.js';

describe('the kind of a machine', () => {
  it.each([
    ['Microsoft Corporation Virtual Machine', '7783-7084-3265-9085-8269-3286-77\n', true, 'AZURE_VM'],
    ['Microsoft Corporation Virtual Machine', '1234-5678-9012-3456-7890-1234-56', false, 'UNKNOWN'],
    ['Microsoft Corporation Surface Laptop 5', '', false, 'PHYSICAL'],
    ['Dell Inc.\n OptiPlex 7010\n', '\n', false, 'PHYSICAL'],
    ['Dell Inc. PowerEdge R650', '', true, 'UNKNOWN'],
    ['VMware, Inc. VMware7,1', 'No Asset Tag', false, 'UNKNOWN'],
    ['innotek GmbH VirtualBox', '', false, 'UNKNOWN'],
    [' ', '', false, 'UNKNOWN'],
  ])('of %j, tagged %j, under a hypervisor: %s, is %s', (product, assetTag, underHypervisor, kind) => {
    expect(machineOf({ product, assetTag, underHypervisor })).toBe(kind);
  });
});
