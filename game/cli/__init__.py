"""One small module for each command. Heavy imports wait inside the commands, so that help is quick."""
