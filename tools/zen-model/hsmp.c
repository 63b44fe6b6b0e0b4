// SPDX-License-Identifier: GPL-2.0-only
/*
 * "-device zen-hsmp" is a socket's PCI root, with the mailbox of its firmware behind it. A write
 * to the message register is answered at once. Other addresses take writes and do nothing.
 */
#include "model.h"

#include "hw/pci/pci_device.h"
#include "hw/qdev-properties.h"

#define ADDRESS_REGISTER 0xc4
#define DATA_REGISTER 0xc8

#define MESSAGE_ON_ZEN4 0x3b10534
#define MESSAGE_FROM_ZEN5 0x3b10934
#define STATUS 0x3b10980
#define FIRST_ARGUMENT 0x3b109e0
#define ARGUMENTS 8

enum { TEST = 0x01, PROTOCOL = 0x03, POWER = 0x04, CLOCKS = 0x0f, DDR_BANDWIDTH = 0x14 };
enum { DONE = 0x01, UNKNOWN_MESSAGE = 0xfe };

FIELD(BANDWIDTH, PERCENT, 0, 8)
FIELD(BANDWIDTH, USED, 8, 12)
FIELD(BANDWIDTH, MAXIMUM, 20, 12)

#define PROTOCOL_VERSION 5
#define FCLK_MHZ 2000
#define FCLK_LESS_PER_SOCKET 200
#define MEMCLK_MHZ 3000
#define MAXIMUM_GB_PER_S 576
#define USED_GB_PER_S 207
#define USED_MORE_PER_SOCKET 50

struct zen_hsmp {
	PCIDevice parent;
	uint16_t device_id;
	uint8_t generation, socket;
	uint32_t status, arguments[ARGUMENTS];
};

static struct zen_hsmp *hsmp_of(void *device)
{
	return container_of(device, struct zen_hsmp, parent);
}

static uint32_t bandwidth(const struct zen_hsmp *hsmp)
{
	uint32_t used = USED_GB_PER_S + USED_MORE_PER_SOCKET * hsmp->socket;
	uint32_t word = FIELD_DP32(0, BANDWIDTH, MAXIMUM, MAXIMUM_GB_PER_S);

	word = FIELD_DP32(word, BANDWIDTH, USED, used);
	return FIELD_DP32(word, BANDWIDTH, PERCENT, 100 * used / MAXIMUM_GB_PER_S);
}

static uint32_t answer(struct zen_hsmp *hsmp, uint32_t message)
{
	switch (message) {
	case TEST:
		hsmp->arguments[0]++;
		return DONE;
	case PROTOCOL:
		hsmp->arguments[0] = PROTOCOL_VERSION;
		return DONE;
	case POWER:
		hsmp->arguments[0] = 1000 * zen_socket_watts(hsmp->socket);
		return DONE;
	case CLOCKS:
		hsmp->arguments[0] = FCLK_MHZ - FCLK_LESS_PER_SOCKET * hsmp->socket;
		hsmp->arguments[1] = MEMCLK_MHZ;
		return DONE;
	case DDR_BANDWIDTH:
		hsmp->arguments[0] = bandwidth(hsmp);
		return DONE;
	default:
		return UNKNOWN_MESSAGE;
	}
}

static uint32_t address_of(const struct zen_hsmp *hsmp)
{
	return pci_get_long(hsmp->parent.config + ADDRESS_REGISTER);
}

static uint32_t *addressed_word(struct zen_hsmp *hsmp)
{
	uint32_t argument = (address_of(hsmp) - FIRST_ARGUMENT) / sizeof(uint32_t);

	if (address_of(hsmp) == STATUS)
		return &hsmp->status;
	return argument < ARGUMENTS ? &hsmp->arguments[argument] : NULL;
}

static uint32_t hsmp_config_read(PCIDevice *device, uint32_t offset, int size)
{
	uint32_t *word = addressed_word(hsmp_of(device));

	if (offset != DATA_REGISTER)
		return pci_default_read_config(device, offset, size);
	return word ? *word : 0;
}

static void hsmp_config_write(PCIDevice *device, uint32_t offset, uint32_t value, int size)
{
	struct zen_hsmp *hsmp = hsmp_of(device);
	uint32_t *word = addressed_word(hsmp);

	if (offset != DATA_REGISTER)
		pci_default_write_config(device, offset, value, size);
	else if (word)
		*word = value;
	else if (address_of(hsmp) == (hsmp->generation >= 5 ? MESSAGE_FROM_ZEN5 : MESSAGE_ON_ZEN4))
		hsmp->status = answer(hsmp, value);
}

static void hsmp_realize(PCIDevice *device, Error **errp)
{
	pci_config_set_device_id(device->config, hsmp_of(device)->device_id);
}

static const Property hsmp_properties[] = {
	DEFINE_PROP_UINT16("device-id", struct zen_hsmp, device_id, 0),
	DEFINE_PROP_UINT8("generation", struct zen_hsmp, generation, 0),
	DEFINE_PROP_UINT8("socket", struct zen_hsmp, socket, 0),
};

static void hsmp_class_init(ObjectClass *class, void *data)
{
	PCIDeviceClass *pci = PCI_DEVICE_CLASS(class);

	pci->vendor_id = PCI_VENDOR_ID_AMD;
	pci->class_id = PCI_CLASS_BRIDGE_HOST;
	pci->realize = hsmp_realize;
	pci->config_read = hsmp_config_read;
	pci->config_write = hsmp_config_write;
	device_class_set_props(DEVICE_CLASS(class), hsmp_properties);
}

static InterfaceInfo hsmp_interfaces[] = { { INTERFACE_CONVENTIONAL_PCI_DEVICE }, {} };

static const TypeInfo hsmp_types[] = { {
	.name = "zen-hsmp",
	.parent = TYPE_PCI_DEVICE,
	.instance_size = sizeof(struct zen_hsmp),
	.class_init = hsmp_class_init,
	.interfaces = hsmp_interfaces,
} };

DEFINE_TYPES(hsmp_types)
