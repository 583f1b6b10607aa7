# Reads the stream with nothing but Godot's own classes, and prints its first frame as JSON.
extends SceneTree


func text(buffer):
	var bytes = PoolByteArray()
	var letter = buffer.get_u8()
	while letter != 0:
		bytes.append(letter)
		letter = buffer.get_u8()
	buffer.seek((buffer.get_position() + 3) & ~3)
	return bytes.get_string_from_ascii()


func messages(packet):
	var buffer = StreamPeerBuffer.new()
	buffer.big_endian = true
	buffer.data_array = packet
	buffer.seek(16)
	var found = {}
	while buffer.get_available_bytes() > 0:
		buffer.get_32()
		var address = text(buffer)
		found[address] = []
		for tag in text(buffer):
			match tag:
				"i": found[address].append(buffer.get_32())
				"f": found[address].append(buffer.get_float())
				"s": found[address].append(text(buffer))
	return found


func _init():
	var udp = PacketPeerUDP.new()
	udp.listen(int(OS.get_environment("PORT")), "127.0.0.1")
	var found = {}
	while not found.has("/intent/pose") and udp.wait() == OK:
		found = messages(udp.get_packet())
	print(to_json(found))
	quit()
