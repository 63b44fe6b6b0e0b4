// SPDX-License-Identifier: GPL-2.0-only
/*
 * "-device zen-smn" is one PCI function of a fabric node: its root, through which the System
 * Management Network is reached, or one of the two by which Linux counts nodes. Behind a root are
 * the clock registers of eight DDR4 memory controllers. QEMU ends at an access that would be
 * dangerous on hardware.
 */
#include "model.h"

#include "hw/core/cpu.h"
#include "hw/pci/pci_device.h"
#include "hw/qdev-properties.h"
#include "qemu/error-report.h"
#include "qemu/timer.h"

#define ADDRESS_REGISTER 0x60
#define DATA_REGISTER 0x64

#define CHANNELS 8
FIELD(ADDRESS, OFFSET, 0, 20)
FIELD(ADDRESS, CHANNEL, 20, 12)

#define UMC_CONFIG 0x50100
#define UMC_PORT 0x50104
#define UMC_CLOCK 0x50200
#define UMC_CONTROL 0x50d00
#define UMC_COUNT_LOW 0x50d20
#define UMC_COUNT_HIGH 0x50d24

#define READY BIT(31)
#define DDR5_BURSTS 0x300
#define CONTROL_RESET BIT(24)
#define CONTROL_COUNTS (BIT(25) | BIT(31))
/* It has no meaning here, and a driver must leave it. */
#define CONTROL_AT_RESET 0x15
#define BESIDE_THE_COUNT 0xabcd0000

/* In thirds of 100 MHz. Later channels and nodes need the ratio's seventh bit. */
#define FIRST_RATIO 48
#define RATIO_MORE_PER_CHANNEL 3
#define RATIO_MORE_PER_NODE 24
#define ACTIVE_PERCENT 75
#define READS_PER_CARRY 7

struct zen_smn {
	PCIDevice parent;
	uint16_t device_id;
	uint8_t node, channel_mask;
	bool is_ddr5;
	/* The low half often carries right after it was read. */
	bool carries;

	uint32_t address;
	/* From a write of the address until the data register is used. */
	bool is_addressed;
	struct smn_channel {
		uint32_t control, reads;
		uint64_t count;
		int64_t counted_ns;
	} channels[CHANNELS];
};

static struct zen_smn *smn_of(void *device)
{
	return container_of(device, struct zen_smn, parent);
}

static G_NORETURN void refuse(struct zen_smn *smn, const char *what)
{
	error_report("SMN of node %u, address %#x: %s", smn->node, smn->address, what);
	exit(1);
}

static unsigned int number_of(const struct zen_smn *smn)
{
	return FIELD_EX32(smn->address, ADDRESS, CHANNEL);
}

static unsigned int ratio_of(const struct zen_smn *smn)
{
	return FIRST_RATIO + RATIO_MORE_PER_CHANNEL * number_of(smn) +
	       RATIO_MORE_PER_NODE * smn->node;
}

/* The addressed channel, with its count up to date, or NULL if it is empty. */
static struct smn_channel *use_channel(struct zen_smn *smn)
{
	int64_t now = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
	struct smn_channel *channel;

	if (!smn->is_addressed)
		refuse(smn, "the data register is used without the lock");
	smn->is_addressed = false;
	if (((CPUX86State *)cpu_env(current_cpu))->zen.cpu->machine->generation >= 4)
		refuse(smn, "later memory controllers have other registers");
	if (number_of(smn) >= CHANNELS || !(smn->channel_mask & BIT(number_of(smn))))
		return NULL;
	channel = &smn->channels[number_of(smn)];
	if ((channel->control & CONTROL_COUNTS) == CONTROL_COUNTS)
		channel->count +=
			(now - channel->counted_ns) * ratio_of(smn) * ACTIVE_PERCENT / 3000;
	channel->counted_ns = now;
	return channel;
}

static uint32_t read_low_half(struct zen_smn *smn, struct smn_channel *channel)
{
	if (!smn->carries || ++channel->reads % READS_PER_CARRY)
		return channel->count;
	channel->count = (channel->count | UINT32_MAX) + 1;
	/* Every third time it is all ones, which looks like a failed access. */
	return UINT32_MAX - !!(channel->reads % 3);
}

static uint32_t read_data(struct zen_smn *smn)
{
	struct smn_channel *channel = use_channel(smn);

	/* An empty channel may give either. */
	if (!channel)
		return number_of(smn) % 2 ? 0 : UINT32_MAX;
	switch (FIELD_EX32(smn->address, ADDRESS, OFFSET)) {
	case UMC_CONFIG:
		return READY | (smn->is_ddr5 ? DDR5_BURSTS : 0);
	case UMC_PORT:
		return READY;
	case UMC_CLOCK:
		return BESIDE_THE_COUNT | ratio_of(smn);
	case UMC_CONTROL:
		return channel->control;
	case UMC_COUNT_LOW:
		return read_low_half(smn, channel);
	case UMC_COUNT_HIGH:
		return BESIDE_THE_COUNT | extract64(channel->count, 32, 16);
	default:
		return 0;
	}
}

static uint32_t smn_config_read(PCIDevice *device, uint32_t offset, int size)
{
	/* A dump of the configuration space sets no address. */
	if (offset == DATA_REGISTER && smn_of(device)->is_addressed)
		return read_data(smn_of(device));
	return pci_default_read_config(device, offset, size);
}

static void smn_config_write(PCIDevice *device, uint32_t offset, uint32_t value, int size)
{
	struct zen_smn *smn = smn_of(device);
	struct smn_channel *channel;

	if (offset == ADDRESS_REGISTER) {
		if (smn->is_addressed)
			refuse(smn, "the address is changed before its access");
		smn->address = value;
		smn->is_addressed = true;
	} else if (offset == DATA_REGISTER) {
		channel = use_channel(smn);
		if (!channel || smn->is_ddr5 || value & CONTROL_RESET ||
		    FIELD_EX32(smn->address, ADDRESS, OFFSET) != UMC_CONTROL)
			refuse(smn,
			       "a write that is not to a DDR4 counter's control, or that resets it");
		channel->control = value;
	} else {
		pci_default_write_config(device, offset, value, size);
	}
}

static void smn_reset(DeviceState *device)
{
	struct zen_smn *smn = smn_of(device);

	for (int i = 0; i < CHANNELS; i++)
		smn->channels[i] = (struct smn_channel){ .control = CONTROL_AT_RESET };
}

static void smn_realize(PCIDevice *device, Error **errp)
{
	pci_config_set_device_id(device->config, smn_of(device)->device_id);
}

static const Property smn_properties[] = {
	DEFINE_PROP_UINT16("device-id", struct zen_smn, device_id, 0),
	DEFINE_PROP_UINT8("node", struct zen_smn, node, 0),
	DEFINE_PROP_UINT8("channels", struct zen_smn, channel_mask, 0),
	DEFINE_PROP_BOOL("ddr5", struct zen_smn, is_ddr5, false),
	DEFINE_PROP_BOOL("carries", struct zen_smn, carries, false),
};

static void smn_class_init(ObjectClass *class, void *data)
{
	PCIDeviceClass *pci = PCI_DEVICE_CLASS(class);

	pci->vendor_id = PCI_VENDOR_ID_AMD;
	pci->class_id = PCI_CLASS_BRIDGE_HOST;
	pci->realize = smn_realize;
	pci->config_read = smn_config_read;
	pci->config_write = smn_config_write;
	device_class_set_legacy_reset(DEVICE_CLASS(class), smn_reset);
	device_class_set_props(DEVICE_CLASS(class), smn_properties);
}

static InterfaceInfo smn_interfaces[] = { { INTERFACE_CONVENTIONAL_PCI_DEVICE }, {} };

static const TypeInfo smn_types[] = { {
	.name = "zen-smn",
	.parent = TYPE_PCI_DEVICE,
	.instance_size = sizeof(struct zen_smn),
	.class_init = smn_class_init,
	.interfaces = smn_interfaces,
} };

DEFINE_TYPES(smn_types)
